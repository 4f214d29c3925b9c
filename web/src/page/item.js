// What follows from the state of a model in the list.

import { emptyReport } from "../engine/batch.js";
import { INPUT_FORMATS } from "./options.js";
import { extensionOf } from "./text.js";

/** @import { Options } from "../api.js" */
/** @import { Model } from "../engine/batch.js" */
/** @import { Drop, Item } from "./state.js" */

const NO_REPORT = emptyReport();

export const CAPTURE_FORMAT = "csv";

/**
 * @param {Model} model
 * @param {Drop} drop
 * @param {Partial<Item>} others
 * @returns {Item}
 */
export const newItem = (model, drop, others) => ({
  model,
  drop,
  batch: drop.batch,
  chosen: new Map(),
  options: {},
  inherited: {},
  roles: [],
  captures: [],
  status: "waiting",
  progress: 0,
  kept: [],
  parts: [],
  checked: false,
  keptApart: false,
  unfolded: new Map(),
  ...others,
});

/** @param {Item} item */
export const isBusy = ({ status }) => status === "waiting" || status === "converting";

/**
 * The files to download, once they match the options.
 * @param {Item} item
 */
export const outputsOf = ({ status, outcome }) => (status === "done" && outcome?.result.outputs) || [];

/**
 * Whether a download can be asked for. While a change is being converted it can, and waits for the result.
 * @param {Item} item
 */
export const canDownload = (item) => item.status === "done" || (isBusy(item) && item.outcome !== undefined);

/**
 * The last outcome that says what the model has. It outlasts a failure, so that the option that caused it keeps its control.
 * @param {Item} item
 */
export const knownOutcome = ({ kept, outcome }) => kept[0] ?? outcome;

/** @param {Item} item */
export const knownReport = (item) => knownOutcome(item)?.result.report ?? NO_REPORT;

/** @param {Item} item */
export const missingFiles = ({ outcome }) => outcome?.result.report.missingFiles ?? [];

/** @param {string} path */
export const formatByName = (path) => INPUT_FORMATS.find(({ extensions }) => extensions.includes(extensionOf(path)))?.name;

/**
 * Known from the name at first, so that the tabs do not shift when the result comes.
 * @param {Item} item
 */
export const isCapture = ({ captures, model }) =>
  captures.length > 0 || model.sources.some((path) => formatByName(path) === CAPTURE_FORMAT);

/**
 * What gives a model's place in the list and in the zip. The name of a dropped folder is left out until it has company.
 * @param {Item[]} items
 * @returns {(item: Item) => string}
 */
export function namesAmong(items) {
  const isMixed = items.some(({ drop }) => drop.root !== items[0].drop.root);
  return ({ drop, model }) => (isMixed && drop.root ? `${drop.root}/${model.name}` : model.name);
}

/**
 * The options, with `undefined` for each default, so that they replace another model's.
 * @param {Item} item
 * @param {{ name: keyof Options }[]} specs
 * @returns {Options}
 */
export const valuesOf = ({ options }, specs) => Object.fromEntries(specs.map(({ name }) => [name, options[name]]));
