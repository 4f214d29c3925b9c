import { topLevel } from "./paths.js";
import { schedule } from "./pool.js";
import { Crash } from "./runner.js";
import { inEnglish, say } from "./text.js";

/** @import { Options, Report, Result } from "../api.js" */
/** @import { Turn } from "./pool.js" */
/** @import { Details } from "./protocol.js" */
/** @import { Runner } from "./runner.js" */
/** @import { Text } from "./text.js" */

/** @typedef {{ name: string, sources: string[] }} Model a group of files that converts to one result */

/** @typedef {Details & { result: Result }} Conversion a result, and beside it what only the page needs */

/** Files that may refer to each other: core.Batch, spread over the workers. */
export class Batch {
  /**
   * @param {Map<string, File>} files by path, as `layOut` gives them
   * @param {string[]} inputs what a user would name to the command; the other files only lie there
   */
  constructor(files, inputs = topLevel(files.keys())) {
    this.files = files;
    this.inputs = inputs;
  }

  /**
   * @param {Options} options
   * @param {Turn} turn
   * @returns {Promise<Model[]>}
   */
  models(options, turn) {
    return this.#ask("models", options, turn);
  }

  /**
   * The paths of the inputs' files, with folders and zips expanded.
   * @param {Options} options
   * @param {Turn} turn
   * @returns {Promise<string[]>}
   */
  paths(options, turn) {
    return this.#ask("files", options, turn);
  }

  /**
   * @param {Model} model
   * @param {Options} options
   * @param {Turn & { onProgress?: (done: number) => void, preview?: boolean }} turn
   * @returns {Promise<Conversion>}
   */
  async convert(model, options, { onProgress, preview, ...turn }) {
    try {
      return await schedule(async (runner) => {
        onProgress?.(0);
        await this.#open(runner);
        const { value, outputs } = await runner.call("convert", { model, options, preview }, { onProgress });
        const { name, report, error, ...details } = value;
        return {
          ...details,
          preview: details.preview ? outputs.pop() : undefined,
          result: { name, outputs, report, ...(error && { error }) },
        };
      }, turn);
    } catch (error) {
      if (error instanceof Crash) return crashed(model, error);
      throw error;
    }
  }

  /**
   * @param {"models" | "files"} call
   * @param {Options} options
   * @param {Turn} turn
   */
  #ask(call, options, turn) {
    return schedule(async (runner) => {
      await this.#open(runner);
      return (await runner.call(call, { options })).value;
    }, turn);
  }

  /** @param {Runner} runner */
  async #open(runner) {
    if (runner.batch === this) return;
    await runner.call("open", { paths: [...this.files.keys()], inputs: this.inputs }, { files: [...this.files.values()] });
    runner.batch = this;
  }
}

/**
 * @param {Model} model
 * @param {Crash} crash
 */
function crashed(model, crash) {
  const files = model.sources.join(", ");
  return crash.outOfMemory
    ? failure(model, "limit", say`${files}: the browser ran out of memory. The meshferry command converts larger models.`)
    : failure(model, "internal", say`${files}: the converter crashed (${crash.message}). This is a bug in meshferry.`);
}

/** @returns {Report} */
export function emptyReport() {
  const counts = { nodes: 0, meshes: 0, vertices: 0, triangles: 0, materials: 0, textures: 0, joints: 0, morphs: 0, clips: 0 };
  return { sources: [], counts, size: [0, 0, 0], usedFiles: [], missingFiles: [], guesses: [], warnings: [], notes: [] };
}

/**
 * The conversion of a model about which the core could say nothing.
 * @param {Model} model
 * @param {string} code
 * @param {Text} text
 * @returns {Conversion}
 */
export function failure({ name }, code, text) {
  return { result: { name, outputs: [], report: emptyReport(), error: { code, message: inEnglish(text) } }, templates: { error: text } };
}
