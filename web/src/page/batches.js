// Each drop is a batch of its own, so that an image dropped with one model never lands on the next.
// These are the two ways in which the files of different drops meet.

import { Batch } from "../engine/batch.js";
import { layOut, topLevel } from "../engine/paths.js";

/**
 * A batch with more side files, which replace any at the same paths.
 * @param {Batch} batch
 * @param {Map<string, File>} files
 */
export const withFiles = (batch, files) => new Batch(layOut(new Map([...batch.files, ...files])));

/**
 * One batch with the files of several. A batch whose paths clash with earlier ones moves into a folder.
 * @param {Batch[]} batches
 * @returns {{ batch: Batch, folders: Map<Batch, string> }} `folders` has what to put before each batch's paths
 */
export function joined(batches) {
  /** @type {Map<string, File>} */
  const files = new Map();
  /** @type {Map<Batch, string>} */
  const folders = new Map();
  for (const batch of new Set(batches)) {
    const clashes = [...batch.files].some(([path, file]) => (files.get(path) ?? file) !== file);
    const taken = new Set(topLevel(files.keys()));
    let number = 2;
    while (taken.has(String(number))) number++;
    const folder = clashes ? `${number}/` : "";
    folders.set(batch, folder);
    for (const [path, file] of batch.files) files.set(folder + path, file);
  }
  return { batch: folders.size === 1 ? batches[0] : new Batch(layOut(files)), folders };
}
