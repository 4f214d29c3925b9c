// Changing the options of models.

import { say } from "../../engine/text.js";
import { columnsFor } from "../columns.js";
import { MODEL_SPECS, pick, PORTABLE_SPECS } from "../options.js";
import { placeForChosen } from "../request.js";
import { state, update } from "../store.js";
import { convert } from "./conversions.js";
import { reopen } from "./drops.js";
import { saveSettings } from "./interface.js";

/** @import { Options } from "../../api.js" */
/** @import { Item } from "../state.js" */

/**
 * @param {Item[]} items
 * @param {Options | ((item: Item) => Options)} changes `undefined` stands for an option's default
 */
export function changeOptions(items, changes) {
  /** @type {Map<object, Item>} by drop */
  const renamed = new Map();
  update({ refusal: undefined });
  update(() => {
    for (const item of items) {
      const own = typeof changes === "function" ? changes(item) : changes;
      const options = pick(MODEL_SPECS, { ...item.options, ...own });
      const isZipped = item.parts.length === 0 && !item.batch.files.has(item.model.sources[0]);
      if (isZipped && options.zipEncoding !== item.options.zipEncoding) renamed.set(item.drop, item);
      item.inherited = pick(
        MODEL_SPECS.filter(({ name }) => !(name in own)),
        item.inherited,
      );
      item.options = options;
    }
  });
  convert(items.filter(({ drop }) => !renamed.has(drop)));
  for (const item of renamed.values()) void reopen(item, item.options.zipEncoding);
}

/**
 * @param {string} option
 * @param {string} typed
 */
export const refuse = (option, typed) => update({ refusal: { option, typed } });

/** @param {Item} item */
export const remember = (item) => saveSettings({ remembered: pick(PORTABLE_SPECS, item.options) });

/** The listed models lose the remembered options too, but for those that the user has set on them since. */
export function forget() {
  saveSettings({ remembered: {} });
  const heirs = state.items.filter(({ inherited }) => Object.keys(inherited).length > 0);
  changeOptions(heirs, ({ inherited }) => Object.fromEntries(Object.keys(inherited).map((name) => [name, undefined])));
  if (heirs.length > 0) update({ remark: say`The models that started with those options are converted without them now.` });
}

/**
 * @param {Item[]} items
 * @param {Item["roles"]} roles
 * @param {(item: Item) => Options} others
 */
export function setRoles(items, roles, others = () => ({})) {
  update(() => items.forEach((item) => (item.roles = roles)));
  changeOptions(items, (item) => ({ ...others(item), column: columnsFor(roles, item.captures) }));
}

/**
 * @param {Item} item
 * @param {string} attribute
 * @param {string} role "" for none
 */
export const giveRole = (item, attribute, role) =>
  setRoles([item], [...item.roles.filter(([name]) => name !== attribute), [attribute, role]]);

/**
 * Copies a capture's roles to others, and of some more options those that they have no value of their own for.
 * @param {Item} item
 * @param {Item[]} alike
 * @param {Options} options
 */
export const shareMapping = (item, alike, options) =>
  setRoles(alike, item.roles, (other) =>
    Object.fromEntries(Object.entries(options).filter(([name, value]) => value && (!(name in other.options) || name in other.inherited))),
  );

/**
 * Sets or, with "", removes one entry of an option that has pairs.
 * @param {Item} item
 * @param {"texture" | "bone"} option
 * @param {string} key
 * @param {string} value
 */
export function setPair(item, option, key, value) {
  const others = Object.entries(item.options[option] ?? {}).filter(([other]) => other !== key);
  changeOptions([item], { [option]: Object.fromEntries(value ? [...others, [key, value]] : others) });
}

/**
 * @param {Item} item
 * @param {string} slot a key of the `texture` option
 * @param {File} file
 */
export function assignFile(item, slot, file) {
  const path = placeForChosen(item, file);
  update(() => item.chosen.set(path, file));
  setPair(item, "texture", slot, path);
}
