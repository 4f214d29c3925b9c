// What a user can do to the list of models.

import { say } from "../../engine/text.js";
import { combined } from "../combining.js";
import { isBusy, newItem } from "../item.js";
import { isRigged, rigOf } from "../merge-offer.js";
import { MODEL_SPECS, pick } from "../options.js";
import { readBack } from "../read-back.js";
import { state, update, updateSoon } from "../store.js";
import { baseName, folderOf, stemOf } from "../text.js";
import { cancel, convert } from "./conversions.js";

/** @import { Options } from "../../api.js" */
/** @import { Item, Outcome } from "../state.js" */

/** @type {WeakSet<Outcome>} */
const rigsAskedFor = new WeakSet();

/**
 * @param {Item} item
 * @param {string} [focus]
 */
export function select(item, focus) {
  update({ selected: item, topRow: state.items.indexOf(item), refusal: undefined, revealed: undefined, focus });
  if (item.status === "waiting") convert([item]);
}

/** @param {number} topRow */
export const scrollTo = (topRow) => updateSoon((state) => (state.topRow = topRow));

/**
 * @param {Item[]} items
 * @param {boolean} checked
 */
export const check = (items, checked) => update(() => items.forEach((item) => (item.checked = checked)));

/**
 * Puts some items where the first of others was, or else at the end.
 * @param {Item[]} leaving
 * @param {Item[]} coming
 */
export function replace(leaving, coming) {
  const gone = new Set(leaving);
  const staying = state.items.filter((item) => !gone.has(item));
  const place = gone.size > 0 ? state.items.findIndex((item) => gone.has(item)) : staying.length;
  const items = staying.slice(0, place).concat(coming, staying.slice(place));
  cancel(leaving);
  check(leaving, false);
  update({ items });
  if (coming.length > 0 || (state.selected && gone.has(state.selected))) {
    const index = Math.min(place, items.length - 1);
    update({ selected: items[index], topRow: Math.max(0, index), refusal: undefined, revealed: undefined });
  }
  if (state.receipt && leaving.some((item) => state.receipt?.before.has(item))) update({ receipt: undefined });
  convert(coming);
}

/** @param {Item[]} items */
export const remove = (items) => replace(items, []);

export function clear() {
  for (const work of state.openings) work.abort();
  remove(state.items);
  update({ receipt: undefined, questions: [], problem: undefined, remark: undefined, confirming: undefined });
}

/**
 * Replaces some items by one model of all their files.
 * @param {Item[]} parts
 * @param {Options} [options]
 */
export function combine(parts, options, takesClipsOnly = false) {
  const item = combined(parts, takesClipsOnly);
  item.options = pick(MODEL_SPECS, { ...item.options, ...options });
  const [first, ...others] = parts.map((part) => JSON.stringify({ ...part.options, texture: undefined }));
  const differs = others.some((own) => own !== first && own !== "{}");
  replace(parts, [item]);
  const remark = say`One model has one set of options, so this one has those of ${baseName(item.model.name)}. Separating it brings back the others.`;
  update({ remark: differs ? remark : undefined });
}

/**
 * @param {Item} character
 * @param {Item[]} clips
 */
export const mergeClips = (character, clips) => combine([character, ...clips], {}, true);

/** @param {Item[]} clips */
export const keepApart = (clips) => update(() => clips.forEach((item) => (item.keptApart = true)));

/**
 * Takes apart what the user has combined, or what the core has paired.
 * @param {Item} item
 */
export function separate(item) {
  const { model, drop, batch, given, options, inherited, chosen } = item;
  /** @param {string} source */
  const alone = (source) => {
    const own = { batch, given, inherited, chosen: new Map(chosen), options: pick(MODEL_SPECS, { ...options, column: undefined }) };
    return newItem({ name: folderOf(model.name) + stemOf(source), sources: [source] }, drop, own);
  };
  replace([item], item.parts.length > 0 ? item.parts : model.sources.map(alone));
  update({ remark: undefined });
}

/** Reads the bones of the finished models, for the offer to merge clips. */
export function followRigs() {
  if (state.items.length < 2 || state.items.some(isBusy)) return;
  for (const { outcome } of state.items.filter(isRigged)) {
    if (!outcome || rigsAskedFor.has(outcome)) continue;
    rigsAskedFor.add(outcome);
    // The preview reports a result that cannot be read back.
    readBack(outcome).then(
      ({ json }) => updateSoon(() => (outcome.rig = rigOf(json))),
      () => {},
    );
  }
}
