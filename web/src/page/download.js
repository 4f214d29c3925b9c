import { downloadZip } from "client-zip";
import { baseName, folderOf } from "./text.js";

// A browser may ask where to save before it reads the file.
const URL_LIFETIME = 10 * 60_000;

/** @typedef {{ name: string, outputs: File[] }} Saved */

/** @param {Saved} model */
export async function saveOne({ name, outputs }) {
  if (outputs.length === 1) return save(outputs[0], outputs[0].name);
  save(await downloadZip(outputs).blob(), `${baseName(name)}.zip`);
}

/** @param {Saved[]} models */
export const saveAll = async (models) => save(await downloadZip(zipEntries(models)).blob(), "models.zip");

/**
 * Places outputs as their sources lay. A model whose files would overwrite another's, as those of two drops
 * can, gets a folder of its own, since its files refer to each other by name.
 * @param {Saved[]} models
 */
function zipEntries(models) {
  const taken = new Set();
  return models.flatMap(({ name, outputs }) => {
    let folder = folderOf(name);
    const clashes = () => outputs.some((file) => taken.has((folder + file.name).toLowerCase()));
    for (let number = 2; clashes(); number++) folder = `${name} ${number}/`;
    for (const file of outputs) taken.add((folder + file.name).toLowerCase());
    return outputs.map((file) => ({ name: folder + file.name, input: file }));
  });
}

/**
 * @param {Blob} data
 * @param {string} name
 */
function save(data, name) {
  const href = URL.createObjectURL(data);
  Object.assign(document.createElement("a"), { href, download: name }).click();
  setTimeout(() => URL.revokeObjectURL(href), URL_LIFETIME);
}
