// What a model is converted from. The conversion and the command line that is shown both start here.

import { Batch } from "../engine/batch.js";
import { layOut } from "../engine/paths.js";
import { knownReport } from "./item.js";
import { MODEL_SPECS, outputInForce, pick, suitsOutput } from "./options.js";
import { baseName, folderOf, liesIn, stemOf } from "./text.js";

/** @import { Options, Report } from "../api.js" */
/** @import { Turn } from "../engine/pool.js" */
/** @import { Item, Request } from "./state.js" */

// The core never searches a hidden folder, so a file in it cannot stand in for one of the same name.
const ASIDE = ".chosen";

/**
 * @param {Item} item
 * @param {Options} output
 * @returns {Request}
 */
export function requestOf({ batch, model, chosen, given, options }, output) {
  const own = pick(
    MODEL_SPECS.filter((spec) => suitsOutput(spec, output)),
    options,
  );
  const assigned = Object.values(options.texture ?? {});
  return {
    batch,
    model,
    chosen: new Map([...chosen].filter(([path]) => assigned.includes(path))),
    // As with the command's -o FILE, all the inputs are for this one model.
    options: { ...own, ...outputInForce(output), ...(given && { combine: true }) },
  };
}

/** @type {(a: Request, b: Request) => boolean} */
export const isSameRequest = (a, b) => a.batch === b.batch && JSON.stringify(a.options) === JSON.stringify(b.options);

/**
 * @param {Request} request
 * @param {Turn & { onProgress?: (done: number) => void }} turn
 */
export function run({ batch, model, chosen, options }, turn) {
  const whole = chosen.size > 0 ? new Batch(new Map([...batch.files, ...chosen]), batch.inputs) : batch;
  return whole.convert(model, options, { ...turn, preview: true });
}

/**
 * The side files that must be named beside a model's sources for it to come out the same by itself: those that it
 * was given, and those that it found only because they were in the same drop.
 * @param {Item} item
 * @param {Report} report
 */
export function sideInputs({ model, given = [], chosen }, { usedFiles }) {
  const folders = [...new Set(model.sources.map(folderOf))];
  /** @param {string} path */
  const isReached = (path) =>
    chosen.has(path) ||
    given.some((input) => liesIn(path, input)) ||
    folders.some((folder) => path.startsWith(folder) && !path.includes(".zip/", folder.length));
  return [...given, ...usedFiles.filter((path) => !isReached(path))];
}

/**
 * Where to keep a file that was picked for a slot: under its name, unless the model could mistake it for another.
 * @param {Item} item
 * @param {File} file
 */
export function placeForChosen(item, file) {
  const { usedFiles, missingFiles } = knownReport(item);
  const [name] = layOut([[baseName(file.name), file]]).keys();
  const stem = stemOf(name).toLowerCase();
  const others = [...item.batch.files.keys(), ...item.batch.inputs, ...item.chosen.keys(), ...usedFiles, ...missingFiles, "none"];
  let path = others.some((other) => stemOf(other).toLowerCase() === stem) ? `${ASIDE}/${name}` : name;
  for (let number = 2; item.chosen.has(path); number++) path = `${ASIDE}/${number}/${name}`;
  return path;
}
