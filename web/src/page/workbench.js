// The list of models, and all that a user can do to it.

import { Batch } from "../engine/batch.js";
import { layOut } from "../engine/paths.js";
import { joined, withFiles } from "./batches.js";
import { Item } from "./item.js";
import { OUTPUT_SPECS, pick } from "./options.js";
import { redraw } from "./redraw.js";
import { saveSettings, settings } from "./settings.js";
import { counted, messageOf } from "./text.js";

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
    supply(batch.files, models.length === 0);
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
  workbench.selected = items[0] ?? workbench.selected;
  convertAll(items);
}

/**
 * @param {Map<string, File>} files
 * @param {boolean} sideFilesOnly
 */
function supply(files, sideFilesOnly) {
  const { items, selected } = workbench;
  const takers = items.filter((item) => item.lacksFiles);
  if (sideFilesOnly && (!selected || files.size === 0)) {
    throw new Error(`No model was found in ${counted(files.size, "file")}. Add textures and other side files together with their model, or after it.`);
  }
  // Files that nothing asks for are meant for the model on show, as a texture for a capture is.
  if (sideFilesOnly && selected && takers.length === 0) takers.push(selected);

  /** @type {Map<Batch, Batch>} */
  const extended = new Map();
  for (const item of takers) {
    // A drop with models of its own only fills gaps: its files must not replace the taker's.
    const added = sideFilesOnly ? files : new Map([...files].filter(([path]) => !item.batch.files.has(path)));
    const batch = extended.get(item.batch) ?? withFiles(item.batch, added);
    extended.set(item.batch, batch);
    item.batch = batch;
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
  const place = Math.max(0, workbench.items.findIndex((item) => gone.has(item)));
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
