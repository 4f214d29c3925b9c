/**
 * Gives each file a path of its own that Go's fs.FS accepts. A file whose path is taken, as happens
 * when files of one name come from several folders, goes into a numbered folder.
 * @param {Iterable<[string, File]>} entries
 * @returns {Map<string, File>}
 */
export function layOut(entries) {
  /** @type {Map<string, File>} */
  const files = new Map();
  /** @type {Set<string>} */
  const folders = new Set();
  /** @type {Map<string, number>} */
  const copies = new Map();
  /** @param {string} path */
  const taken = (path) => files.has(path) || folders.has(path) || foldersOf(path).some((folder) => files.has(folder));
  for (const [given, file] of entries) {
    const wanted = clean(given);
    let path = wanted;
    while (taken(path)) {
      copies.set(wanted, (copies.get(wanted) ?? 1) + 1);
      path = `${copies.get(wanted)}/${wanted}`;
    }
    files.set(path, file);
    for (const folder of foldersOf(path)) folders.add(folder);
  }
  return files;
}

/**
 * @param {File} file
 * @returns {[string, File]}
 */
export const withPath = (file) => [file.webkitRelativePath || file.name, file];

/**
 * The files and folders at the top of a tree, which are what a user would name to the command.
 * @param {Iterable<string>} paths
 */
export const topLevel = (paths) => [...new Set(Array.from(paths, (path) => path.split("/", 1)[0]))];

/** @param {string} path */
function clean(path) {
  const parts = path.toWellFormed().split(/[/\\]/);
  return parts.filter((part) => !["", ".", ".."].includes(part)).join("/") || "unnamed";
}

/** @param {string} path */
function foldersOf(path) {
  return Array.from(path.matchAll(/\//g), ({ index }) => path.slice(0, index));
}
