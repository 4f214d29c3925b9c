import { topLevel } from "./paths.js";
import { schedule } from "./pool.js";
import { Crash } from "./runner.js";

/** @import { Options, Report, Result } from "../api.js" */
/** @import { Turn } from "./pool.js" */
/** @import { Runner } from "./runner.js" */

/** @typedef {{ name: string, sources: string[] }} Model a group of files that converts to one result */

/** Files that may refer to each other: core.Batch, spread over the workers. */
export class Batch {
  /** @param {Map<string, File>} files by path, as `layOut` gives them */
  constructor(files) {
    this.files = files;
  }

  /**
   * @param {Options} options
   * @param {Turn} turn
   * @returns {Promise<Model[]>}
   */
  models(options, turn) {
    return schedule(async (runner) => {
      await this.#open(runner);
      return (await runner.call("models", { options })).value;
    }, turn);
  }

  /**
   * @param {Model} model
   * @param {Options} options
   * @param {Turn & { onProgress?: (done: number) => void }} turn
   * @returns {Promise<Result>}
   */
  async convert(model, options, { onProgress, ...turn }) {
    try {
      return await schedule(async (runner) => {
        onProgress?.(0);
        await this.#open(runner);
        const { value, outputs } = await runner.call("convert", { model, options }, { onProgress });
        return { ...value, outputs };
      }, turn);
    } catch (error) {
      if (error instanceof Crash) return crashed(model, error);
      throw error;
    }
  }

  /** @param {Runner} runner */
  async #open(runner) {
    if (runner.batch === this) return;
    const paths = [...this.files.keys()];
    await runner.call("open", { paths, inputs: topLevel(paths) }, { files: [...this.files.values()] });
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
    ? failure(model, "limit", `${files}: the browser ran out of memory. The meshferry command converts larger models.`)
    : failure(model, "internal", `${files}: the converter crashed (${crash.message}). This is a bug in meshferry.`);
}

/**
 * The result of a model about which the core could say nothing.
 * @param {Model} model
 * @param {string} code
 * @param {string} message
 * @returns {Result}
 */
export function failure({ name }, code, message) {
  const counts = { nodes: 0, meshes: 0, vertices: 0, triangles: 0, materials: 0, textures: 0, joints: 0, morphs: 0, clips: 0 };
  /** @type {Report} */
  const report = { sources: [], counts, size: [0, 0, 0], usedFiles: [], missingFiles: [], guesses: [], warnings: [], notes: [] };
  return { name, outputs: [], report, error: { code, message } };
}
