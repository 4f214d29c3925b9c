// Makes one model of several, each keeping its own images.

import { Batch } from "../engine/batch.js";
import { topLevel } from "../engine/paths.js";
import { knownReport, newItem } from "./item.js";
import { placeForChosen, sideInputs } from "./request.js";
import { isImage } from "./routing.js";
import { baseName, folderOf } from "./text.js";

/** @import { Item } from "./state.js" */

/**
 * The model has the name and the options of the first part.
 * @param {Item[]} parts
 * @param {boolean} takesClipsOnly of all but the first
 */
export function combined(parts, takesClipsOnly) {
  const trees = [...Map.groupBy(parts, (part) => part.batch.files)];
  // Side by side, an image that no model names would go to them all.
  const hasLooseImages = !takesClipsOnly && parts.some((part) => knownReport(part).guesses.some(({ option }) => option === "texture"));
  const apart = trees.length > 1 && (hasLooseImages || clash(trees.map(([files]) => files)));

  /** @type {Map<string, File>} */
  const files = new Map();
  /** @type {Map<Item, (path: string) => string>} */
  const places = new Map();
  const folders = new Set();
  for (const [tree, owners] of trees) {
    const { model, given = [] } = owners[0];
    let folder = baseName(model.name);
    for (let number = 2; folders.has(folder); number++) folder = `${baseName(model.name)} ${number}`;
    folders.add(folder);
    const home = tree.has(model.sources[0]) ? folderOf(model.sources[0]) : "";
    /** @param {string} path */
    const isLoose = (path) => given.includes(path) && isImage(path) && !folderOf(path) && !tree.has(home + path);
    /** @param {string} path */
    const place = (path) => (apart ? `${folder}/${isLoose(path) ? home : ""}${path}` : path);
    for (const [path, file] of tree) files.set(place(path), file);
    for (const owner of owners) places.set(owner, place);
  }

  /** @type {(paths: (part: Item) => string[]) => string[]} */
  const gather = (paths) => [...new Set(parts.flatMap((part) => paths(part).map((path) => places.get(part)?.(path) ?? path)))];
  const sources = gather((part) => part.model.sources);
  const given = gather((part) => sideInputs(part, knownReport(part)));
  const [{ model, drop, options, inherited, roles }] = parts;
  const batch = new Batch(files, [...sources, ...given]);
  const item = newItem({ name: model.name, sources }, drop, { batch, given, inherited, roles, parts });
  item.options = { ...options, texture: carriedSlots(item, takesClipsOnly ? parts.slice(0, 1) : parts, places) };
  if (Object.keys(item.options.texture ?? {}).length === 0) delete item.options.texture;
  return item;
}

/** @param {Map<string, File>[]} trees */
function clash(trees) {
  const all = new Map();
  for (const [path, file] of trees.flatMap((tree) => [...tree])) {
    if ((all.get(path) ?? file) !== file) return true;
    all.set(path, file);
  }
  return topLevel([...all.keys()].filter((path) => path.includes("/"))).some((folder) => all.has(folder));
}

/**
 * The parts' slot assignments, under the numbers that their materials have in the whole.
 * @param {Item} whole it gets their picked files
 * @param {Item[]} parts
 * @param {Map<Item, (path: string) => string>} places
 */
function carriedSlots(whole, parts, places) {
  /** @type {Record<string, string>} */
  const slots = {};
  let first = 0;
  for (const part of parts) {
    for (const [key, value] of Object.entries(part.options.texture ?? {})) {
      const file = part.chosen.get(value);
      const path = file ? placeForChosen(whole, file) : value === "none" ? value : (places.get(part)?.(value) ?? value);
      if (file) whole.chosen.set(path, file);
      const [, number = 0, slot] = /^(?:#(\d+):)?(.*)$/.exec(key) ?? [];
      slots[`#${first + Number(number)}:${slot}`] = path;
    }
    first += knownReport(part).counts.materials;
  }
  return slots;
}
