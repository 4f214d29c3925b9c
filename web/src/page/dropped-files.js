import { Problem, say } from "../engine/text.js";

/**
 * The files of a drop by path, those in folders included. Call it during the event: the data is gone afterwards.
 * @param {DataTransfer} transfer
 * @returns {Promise<[string, File][]>}
 */
export async function droppedFiles(transfer) {
  const found = [...transfer.items].map(async (item) => {
    const entry = item.webkitGetAsEntry();
    if (entry?.isDirectory) return filesOf(entry);
    const file = item.getAsFile();
    return file ? [/** @type {[string, File]} */ ([file.name, file])] : [];
  });
  return (await Promise.all(found)).flat();
}

/**
 * @param {FileSystemEntry} entry
 * @returns {Promise<[string, File][]>}
 */
async function filesOf(entry) {
  /** @type {(reject: (error: Error) => void) => ErrorCallback} */
  const named = (reject) => (cause) => reject(new Problem(say`${entry.fullPath.slice(1)} cannot be read: ${cause.message}`));
  if (entry.isFile) {
    const file = await new Promise((resolve, reject) => /** @type {FileSystemFileEntry} */ (entry).file(resolve, named(reject)));
    return [[entry.fullPath, file]];
  }
  const reader = /** @type {FileSystemDirectoryEntry} */ (entry).createReader();
  const found = [];
  // A reader gives a hundred entries at a time, and none at the end.
  for (;;) {
    /** @type {FileSystemEntry[]} */
    const entries = await new Promise((resolve, reject) => reader.readEntries(resolve, named(reject)));
    if (entries.length === 0) return found.flat();
    found.push(...(await Promise.all(entries.filter(({ isFile }) => isFile).map(filesOf))));
    // One folder at a time: Chromium freezes the page while it answers thousands of requests for files at once.
    for (const folder of entries.filter(({ isDirectory }) => isDirectory)) found.push(await filesOf(folder));
  }
}
