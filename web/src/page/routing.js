// Decides which models the files of a later drop are for.

import { knownReport, missingFiles } from "./item.js";
import { baseName, extensionOf, folderOf, stemOf } from "./text.js";

/** @import { Item } from "./state.js" */

/** @typedef {{ name: string, folders: Set<string>, items: Item[] }} Want one missing file, and the models that share it */

const IMAGE = /\.(png|jpe?g|tga|bmp|gif|tiff?|webp|dds|exr|hdr|ktx2|avif|psd)$/i;

/** @param {string} path */
export const isImage = (path) => IMAGE.test(path);

/** @param {string} text */
const fold = (text) => text.normalize().toLowerCase();

/** @param {string} path */
const keyOf = (path) => fold(stemOf(path));

/** @param {string} path */
const foldersOf = (path) => fold(path).replaceAll(".zip/", "/").split(/[/\\]/).slice(0, -1);

/**
 * As in the core, an image may have another extension than the model says.
 * @param {string} path
 * @param {string} name
 */
const canBe = (path, name) => extensionOf(path) === extensionOf(name) || (isImage(path) && ![".bin", ".mtl"].includes(extensionOf(name)));

/**
 * Models mean the same file only if they came together, lie in one folder and spell its name alike.
 * @param {Item[]} items
 * @returns {Map<string, Want[]>} by the file's stem
 */
function wantsOf(items) {
  const wants = [...Map.groupBy(items, (item) => item.drop).values()].flatMap((ofDrop) => {
    const named = ofDrop.flatMap((item) => missingFiles(item).map((name) => ({ item, name, home: folderOf(item.model.sources[0]) })));
    return Array.from(Map.groupBy(named, ({ name, home }) => `${home}\n${fold(name)}`).values(), (same) => {
      const { name, home } = same[0];
      const models = same.map(({ item }) => item);
      return {
        name,
        items: models,
        folders: new Set([...foldersOf(home), ...foldersOf(name), ...models.map(({ model }) => keyOf(model.sources[0]))]),
      };
    });
  });
  return Map.groupBy(wants, ({ name }) => keyOf(name));
}

/**
 * Gives each file to the models that lack one of its name. Among unrelated ones, the folders in its path decide,
 * then the selection; the others are left for the user to say.
 * @param {string[]} paths
 * @param {Item[]} items
 * @param {Item | undefined} selected
 * @returns {{ path: string, takers: Item[], others: Item[] }[]} for each file that some model names
 */
export function route(paths, items, selected) {
  const wants = wantsOf(items);
  const routes = paths.flatMap((path) => {
    const fitting = wants.get(keyOf(path))?.filter(({ name }) => canBe(path, name)) ?? [];
    if (fitting.length === 0) return [];
    const folders = foldersOf(path);
    const likeness = fitting.map((want) => folders.filter((folder) => want.folders.has(folder)).length);
    const most = likeness.reduce((a, b) => Math.max(a, b));
    const likeliest = fitting.filter((_, at) => likeness[at] === most);
    const sure = likeliest.length === 1 ? likeliest : likeliest.filter((want) => selected && want.items.includes(selected));
    return [{ path, sure, fitting, most }];
  });

  /** @type {Map<Want, number>} how well the best file fits */
  const served = new Map();
  for (const { sure, most } of routes) for (const want of sure) served.set(want, Math.max(served.get(want) ?? 0, most));
  return routes.map(({ path, sure, fitting, most }) => ({
    path,
    takers: [...new Set(sure.filter((want) => served.get(want) === most).flatMap((want) => want.items))],
    others: [...new Set(fitting.filter((want) => !served.has(want)).flatMap((want) => want.items))],
  }));
}

/**
 * Whether a model still lacks a file like one of these.
 * @param {Item} item
 * @param {string[]} paths
 */
export const lacksAnyOf = (item, paths) =>
  missingFiles(item).some((name) => paths.some((path) => keyOf(path) === keyOf(name) && canBe(path, name)));

/**
 * The side file of a model that a new file of the same name is an update of.
 * @param {Item} item
 * @param {string} path
 */
export const replacedBy = (item, path) =>
  knownReport(item).usedFiles.find((used) => item.batch.files.has(used) && fold(baseName(used)) === fold(baseName(path)));
