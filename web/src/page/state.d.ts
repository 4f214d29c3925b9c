import type { Options, Source } from "../api.js";
import type { Batch, Conversion, Model } from "../engine/batch.js";
import type { Text } from "../engine/text.js";
import type { Language } from "../locales/translate.js";
import type { Aid } from "../viewer/aids.js";
import type { Viewer } from "../viewer/viewer.js";
import type { Shell } from "./command-line.js";
import type { Glb } from "./glb.js";
import type { Rig } from "./merge-offer.js";
import type { Settings } from "./settings.js";

/** All that the page shows. */
export interface State {
  settings: Settings;
  /** Absent until its table has come. */
  language?: Language;
  items: Item[];
  selected?: Item;
  /** One for each drop that is still being sorted. */
  openings: Set<AbortController>;
  /** Where the side files of the last drop went. */
  receipt?: Receipt;
  questions: Question[];
  /** The output settings that the running conversions are to replace. */
  formerOutput?: Options;
  /** Downloads that were asked for and have not been saved yet. */
  saving: Set<Item | "all">;
  /** What the user should know of the last action. */
  remark?: Text;
  /** What went wrong outside any one model. */
  problem?: Text;
  /** The action that waits for a yes, as it would empty the list. */
  confirming?: "clear" | "update";
  /** A value that an option of the selected model did not take. */
  refusal?: { option: string; typed: string };
  tab: Tab;
  /** An option that a message has pointed to. It shows even where it does not apply. */
  revealed?: string;
  /** A selector for what gets the focus after the next drawing. */
  focus?: string;
  /** The first row in view in the list of models. */
  topRow: number;
  dragging: boolean;
  shell: Shell;
  copiedCommand?: string;
  preview: Preview;
  offline: { ready: boolean; update?: ServiceWorker };
}

export type Tab = "report" | "mapping" | "options" | "materials" | "clips" | "scene";

/** Files that came together. */
export interface Drop {
  batch: Batch;
  /** The name of the one folder or zip that was dropped, which its models' names leave out. */
  root: string;
}

/** A model in the list. */
export interface Item {
  model: Model;
  drop: Drop;
  /** Its drop's, until it is given files of its own. */
  batch: Batch;
  /** The inputs that are this model's side files. Absent while the batch's inputs are shared with other models. */
  given?: string[];
  /** Files picked for slots. A conversion sees only those that the `texture` option names. */
  chosen: Map<string, File>;
  options: Options;
  /** The remembered options that it started with, less those changed since. */
  inherited: Options;
  /** The roles that the user has given to attributes, oldest first. */
  roles: [attribute: string, role: string][];
  /** Its captures as they were read before any role was given. */
  captures: Source[];
  status: "waiting" | "converting" | "done" | "failed" | "cancelled";
  progress: number;
  /** The latest. It stays during the next conversion, so that the page does not flicker. */
  outcome?: Outcome;
  /** The last few that succeeded, newest first, so that taking a change back costs nothing. */
  kept: Outcome[];
  /** The items that were combined into this one. */
  parts: Item[];
  checked: boolean;
  /** The user chose not to merge its clips. */
  keptApart: boolean;
  /** How far each list and disclosure of its panels is open. */
  unfolded: Map<string, number>;
}

/** All that decides the bytes of a result. */
export interface Request {
  batch: Batch;
  model: Model;
  /** The files of slots, which lie beside the batch's and are no inputs. */
  chosen: Map<string, File>;
  options: Options;
}

export interface Outcome extends Conversion {
  request: Request;
  rig?: Rig;
}

/** Files of a drop that went to some models. */
export interface Delivery {
  paths: string[];
  takers: Item[];
  /** No model names them, so they are for the core to put in free slots. */
  loose: boolean;
}

export interface Receipt {
  drop: Drop;
  deliveries: Delivery[];
  /** The files that went nowhere. */
  unused: string[];
  /** What each taker had before. */
  before: Map<Item, Pick<Item, "batch" | "given">>;
}

/** Files that some models name, but that may be meant for another. */
export interface Question {
  drop: Drop;
  paths: string[];
  candidates: Item[];
}

export interface Preview {
  viewer?: Viewer;
  /** The GLB on show. */
  glb?: Glb;
  /** The same model before optimizing, whose materials have the numbers that options use. */
  plain?: Glb;
  /** What the `texture` option calls each material of `plain`. Unlike a name, a number tells any two apart. */
  materialNumbers: number[];
  /** The size of the download without optimizing. */
  bytesBefore?: number;
  showsBefore: boolean;
  /** Whether the viewer holds a result of the selected model. */
  ready: boolean;
  /** Why the preview is absent or incomplete. */
  remark?: Text;
  failed: boolean;
  aid: Aid;
  clip: number;
  /** Addresses of the images of `plain`, by texture. */
  thumbnails: Map<number, string>;
}
