// The list of models, and all that a user can do to it.

import { Batch } from "../engine/batch.js";
import { layOut } from "../engine/paths.js";
import { joined, withFiles } from "./batches.js";
import { Item } from "./item.js";
import { OUTPUT_SPECS, pick } from "./options.js";
import { redraw } from "./redraw.js";
import { saveSettings, settings } from "./settings.js";
import { baseName, counted, messageOf } from "./text.js";

/** @import { Options } from "../api.js" */

export const workbench = {
  /** @type {Item[]} */
  items: [],
  /** @type {Item | undefined} */
  selected: undefined,
  /** @type {Set<AbortController>} one for each drop that is still being sorted into models */
  opening: new Set(),
  /** What went wrong outside any one model. */
  problem: "",
};

/** @param {unknown} error */
export function showProblem(error) {
  workbench.problem = messageOf(error);
  redraw();
}

/**
 * Takes a drop: its models join the list, and its files go to the models that lack some.
 * @param {Iterable<[string, File]> | Promise<Iterable<[string, File]>>} entries
 */
export async function addFiles(entries) {
  const work = new AbortController();
  workbench.opening.add(work);
  showProblem("");
  try {
    const batch = new Batch(layOut(await entries));
    const models = await batch.models({}, { signal: work.signal, urgent: true });
    // Files without a model give one that has no sources.
    if (models[0].sources.length === 0) return addSideFiles(batch.files);
    fillGaps(batch.files);
    addItems(models.map((model) => new Item(model, batch, settings.remembered)));
  } catch (error) {
    if (!work.signal.aborted) showProblem(error);
  } finally {
    workbench.opening.delete(work);
    redraw();
  }
}

/** @param {Item[]} items */
function addItems(items) {
  workbench.items = workbench.items.concat(items);
  workbench.selected = items[0];
  convertAll(items);
}

/**
 * Side files alone are for the models that lack files, or else for the one on show, as a capture's texture is.
 * @param {Map<string, File>} files
 */
function addSideFiles(files) {
  const { items, selected } = workbench;
  if (!selected || files.size === 0) {
    throw new Error(
      `No model was found in ${counted(files.size, "file")}. Add textures and other side files together with their model, or after it.`,
    );
  }
  const needy = items.filter((item) => item.lacksFiles);
  if (needy.length === 0 || needy.includes(selected)) selected.offered = [...files.keys()];
  supply(needy.length > 0 ? needy : [selected], files);
}

/**
 * From a drop with models of its own, earlier models take only the files that they ask for by name.
 * @param {Map<string, File>} files
 */
function fillGaps(files) {
  /** @param {string} path */
  const key = (path) => baseName(path).toLowerCase();
  /** @param {Item} item */
  const wanted = (item) => item.result?.report.missingFiles.map(key) ?? [];
  const present = new Set(Array.from(files.keys(), key));
  const takers = workbench.items.filter((item) => wanted(item).some((name) => present.has(name)));
  const asked = new Set(takers.flatMap(wanted));
  supply(takers, new Map([...files].filter(([path]) => asked.has(key(path)))));
}

/**
 * @param {Item[]} takers
 * @param {Map<string, File>} files
 */
function supply(takers, files) {
  for (const [batch, items] of Map.groupBy(takers, (item) => item.batch)) {
    const extended = withFiles(batch, files);
    for (const item of items) item.batch = extended;
  }
  convertAll(takers);
}

/** @param {Item[]} items */
function convertAll(items) {
  const { selected } = workbench;
  if (selected && items.includes(selected)) void selected.convert(true);
  for (const item of items) if (item !== selected) void item.convert();
}

/** @param {Item} item */
export function select(item) {
  workbench.selected = item;
  if (item.status === "waiting") void item.convert(true);
  redraw();
}

/**
 * @param {Item[]} items
 * @param {Options} changes
 */
export function changeOptions(items, changes) {
  for (const item of items) item.setOptions(changes);
  convertAll(items);
}

/** @param {Options} changes */
export function changeOutput(changes) {
  saveSettings({ output: pick(OUTPUT_SPECS, { ...settings.output, ...changes }) });
  convertAll(workbench.items.filter((item) => item.status !== "cancelled"));
  redraw();
}

/**
 * Replaces some items by one model of all their files, named after the first.
 * @param {Item[]} parts
 */
export function combine(parts) {
  const { batch, folders } = joined(parts.map((part) => part.batch));
  const sources = parts.flatMap((part) => part.model.sources.map((path) => folders.get(part.batch) + path));
  const item = new Item({ name: parts[0].model.name, sources }, batch, parts[0].options);
  item.parts = parts;
  replace(parts, [item]);
}

/** @param {Item} item */
export const separate = (item) => replace([item], item.parts);

/** @param {Item[]} items */
export const remove = (items) => replace(items, []);

/**
 * @param {Item[]} leaving
 * @param {Item[]} coming
 */
function replace(leaving, coming) {
  const gone = new Set(leaving);
  const place = Math.max(
    0,
    workbench.items.findIndex((item) => gone.has(item)),
  );
  const staying = workbench.items.filter((item) => !gone.has(item));
  for (const item of leaving) {
    item.cancel();
    item.checked = false;
  }
  workbench.items = staying.slice(0, place).concat(coming, staying.slice(place));
  if (coming.length > 0 || (workbench.selected && gone.has(workbench.selected))) {
    workbench.selected = workbench.items[place] ?? workbench.items.at(-1);
  }
  convertAll(coming);
  redraw();
}

export function cancelAll() {
  for (const work of workbench.opening) work.abort();
  for (const item of workbench.items) item.cancel();
}

export function clear() {
  cancelAll();
  remove(workbench.items);
  showProblem("");
}
