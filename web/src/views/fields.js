// The control of an option, made from its definition in core/options.go.

import { html, nothing } from "lit-html";
import { t, translate } from "../locales/translate.js";
import { changeOptions, refuse } from "../page/actions/options.js";
import { knownReport } from "../page/item.js";
import { accepts, choiceName } from "../page/options.js";
import { state } from "../page/store.js";
import { parseNumber } from "../page/text.js";
import { checkbox, controlOf, dropDown, textField } from "./widgets.js";

/** @import { Spec } from "../page/options.js" */
/** @import { Item } from "../page/state.js" */

/** @typedef {(field: { spec: Spec, id: string, value: any, guessed?: string, set: (value: unknown) => void }) => unknown} Control */

/**
 * @param {Item} item
 * @param {Spec} spec
 */
export function fieldView(item, spec) {
  const { name, kind } = spec;
  const id = `option-${name}`;
  const value = item.options[name];
  /** @param {unknown} chosen */
  const set = (chosen) => changeOptions([item], { [name]: chosen });
  const guessed = knownReport(item).guesses.find((guess) => guess.option === name)?.value;
  const control = { boolean, choice, number, integer: number, text, list: lines, pairs: lines }[kind];
  return html`<div class="field ${value === undefined ? "" : "changed"}">
    <label for=${id}>${translate(spec.label)}</label>
    ${control({ spec, id, value, guessed, set })}
    <p>${translate(spec.help)}</p>
    ${refusalView(name, () => (control === lines ? t`Enter one ${spec.value ?? ""} on each line.` : rangeOf(spec)))}
  </div>`;
}

/**
 * @param {string} option
 * @param {() => string} advice
 */
export function refusalView(option, advice) {
  const { refusal } = state;
  return refusal?.option === option
    ? html`<p class="refusal" role="alert">${t`“${refusal.typed}” was not applied.`} ${advice()}</p>`
    : nothing;
}

/** @param {Spec} spec */
function rangeOf({ kind, above = 0, below, most }) {
  if (kind === "integer")
    return most === undefined ? t`Enter a whole number above ${above}.` : t`Enter a whole number from ${above + 1} to ${most}.`;
  if (below !== undefined) return t`Enter a number above ${above} and below ${below}.`;
  return most === undefined ? t`Enter a number above ${above}.` : t`Enter a number above ${above} and at most ${most}.`;
}

/** @type {Control} */
const boolean = ({ id, value, set }) => checkbox({ id, checked: Boolean(value), set });

/** @type {Control} */
function choice({ spec, id, value, guessed, set }) {
  const { label, choices = [] } = spec;
  /** @param {string} name */
  const nameOf = (name) => translate(choiceName(spec, name));
  /** @param {string} name */
  const shown = (name) =>
    name === "auto" && guessed && guessed !== name && value === undefined ? t`Auto (${nameOf(guessed)})` : nameOf(name);
  return dropDown({
    label: translate(label),
    id,
    value: value ?? choices[0],
    choices: choices.map((name) => [name, shown(name)]),
    choose: set,
  });
}

/**
 * A number field of the browser's would drop the colon of 4:3 and leave 43.
 * @type {Control}
 */
function number({ spec, id, value, guessed, set }) {
  /** @param {number | undefined} amount */
  const shown = (amount) => (amount === undefined ? "" : String(Number(amount.toPrecision(9))));
  /** @param {string} typed */
  const take = (typed) => {
    const amount = typed === "" ? undefined : parseNumber(typed);
    if (amount !== undefined && !accepts(spec, amount)) return void refuse(spec.name, typed);
    set(amount);
    return shown(amount);
  };
  return textField({ id, value: shown(value), placeholder: guessed || t`Default`, take });
}

/** @type {Control} */
function text({ id, value = "", guessed, set }) {
  /** @param {string} typed */
  const take = (typed) => {
    set(typed);
    return typed;
  };
  return textField({ id, value, placeholder: guessed || t`Default`, take });
}

/**
 * For lists and pairs, as the command takes them.
 * @type {Control}
 */
function lines({ spec, id, value = [], set }) {
  const shown = (Array.isArray(value) ? value : Object.entries(value).map((pair) => pair.join("="))).join("\n");
  /** @param {Event} event */
  const change = (event) => {
    const field = controlOf(event);
    const entries = field.value
      .split("\n")
      .map((line) => line.trim())
      .filter(Boolean);
    if (spec.kind === "list") return set(entries);
    const pairs = entries.map((entry) => /^(.+?)\s*=\s*(.+)$/.exec(entry)?.slice(1));
    if (pairs.every((pair) => pair !== undefined)) return set(Object.fromEntries(pairs));
    field.value = shown;
    refuse(spec.name, entries[pairs.indexOf(undefined)]);
  };
  return html`<textarea id=${id} rows="3" spellcheck="false" placeholder=${spec.value ?? nothing} .value=${shown} @change=${change}></textarea>`;
}
