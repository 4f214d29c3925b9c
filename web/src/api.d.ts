import type { Options } from "../build/options.js";
export type { Options };

/**
 * Converts every model among the files, in workers. Side files such as textures go in the same call, loose or
 * in a zip. A file's path is its `webkitRelativePath`, or else its name, which may hold slashes.
 *
 * A model that cannot be converted has an `error` and does not stop the others; files without any model give one
 * such result. The promise rejects only when the signal aborts, when an option is unknown or of the wrong type,
 * or when the converter cannot be loaded.
 */
export function convert(files: Iterable<File> | ArrayLike<File>, options?: Options & Controls): Promise<Result[]>;

export interface Controls {
  /** Stops all work at once. */
  signal?: AbortSignal;
  /** Receives the share of the whole call that is done, rising to 1. */
  onProgress?: (done: number) => void;
}

/** A converted model, or the reason why there is none. */
export interface Result {
  /** Where the outputs belong in the inputs' tree, without an extension, such as "props/barrel". */
  name: string;
  /** The main file comes first. Empty when there is an error. */
  outputs: File[];
  report: Report;
  /** The code never changes; the message names the file and the cause. */
  error?: { code: string; message: string };
}

/** What a conversion made, and all that it guessed, repaired or dropped. */
export interface Report {
  sources: Source[];
  counts: Counts;
  /** The extent of the model at rest along x, y and z, in metres. */
  size: [number, number, number];
  /** The paths of the side files that went into the result. */
  usedFiles: string[];
  /** The side files that were not found, as the model names them. */
  missingFiles: string[];
  guesses: Guess[];
  warnings: Warning[];
  notes: Note[];
  /** Present with the `optimize` option. `maxError` is how far any vertex has moved, in metres. */
  optimization?: { before: Bytes; after: Bytes; maxError: number };
}

/** The size of all outputs together, by kind. */
export interface Bytes {
  total: number;
  geometry: number;
  animation: number;
  images: number;
  structure: number;
}

/** A model file that was read. */
export interface Source {
  path: string;
  /** The name of an input format, such as "csv", "fbx" or "gltf". */
  format: string;
  /** For a RenderDoc capture, what became of each group of columns. */
  attributes?: Attribute[];
  /** For a RenderDoc frame, all of its draws. */
  draws?: Draw[];
}

/** A draw call of a RenderDoc frame. */
export interface Draw {
  /** What the `draws` option calls it. */
  event: number;
  name: string;
  /** Of all its instances. */
  triangles: number;
  /** "scene", "depth", "shadow", "repeat", "screen", "sky", "view", "empty" or "failed". */
  kind: string;
  /** Whether it is in the result. */
  taken: boolean;
}

/** A group of a capture's columns, such as NORMAL.x to NORMAL.z. */
export interface Attribute {
  /** What the `column` option calls it. */
  name: string;
  /** A few of its values, one string per row. */
  samples: string[];
  /** A key of the `column` option, or empty when the attribute is unused. */
  role: string;
  reason: string;
}

/** Geometry that several nodes show counts once. */
export interface Counts {
  nodes: number;
  meshes: number;
  vertices: number;
  triangles: number;
  materials: number;
  textures: number;
  joints: number;
  morphs: number;
  clips: number;
}

/** A finding that needs no action. */
export interface Note {
  /** Never changes, while the wording of the message may. */
  code: string;
  /** The source it is about, or empty when it is about the whole model. */
  file: string;
  message: string;
}

/** A conclusion that the file does not state. */
export interface Guess extends Note {
  /** The option that overrides it. */
  option: string;
  /** What was chosen, as that option's flag would take it. It may be empty. */
  value: string;
}

/** What was dropped or repaired, where, and what to do. */
export interface Warning extends Note {
  count: number;
}
