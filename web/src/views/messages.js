// A message in the user's language, with each option that it names as a link to that option's control.

import { html, nothing } from "lit-html";
import { filled, UNREADABLE } from "../engine/text.js";
import { rich, t, translate } from "../locales/translate.js";
import { reveal } from "../page/actions/interface.js";
import { choiceName, MODEL_SPECS, specOf } from "../page/options.js";
import { tabOf } from "../page/places.js";
import { state } from "../page/store.js";

/** @import { Arg, Text } from "../engine/text.js" */
/** @import { Spec } from "../page/options.js" */

const MOST_NAMES = 3;

/**
 * @param {Text | undefined} text
 * @returns {unknown}
 */
export const messageView = (text) => (text ? filled(translate(text.template), (text.args ?? []).map(argView)) : nothing);

/** @param {Arg} arg */
function argView({ kind, text, option = "", value, names = [], more, phrase }) {
  const spec = specOf(option);
  if (kind === "phrase") return messageView(phrase);
  if (kind === "option" && spec) return optionLink(spec, settingName(spec, value));
  if (kind === "names")
    return listOf(
      names.map((name) => (name ? t`“${name}”` : t`(unnamed)`)),
      more,
    );
  return text === UNREADABLE.template ? translate(text) : text;
}

/**
 * An option by its label, with a value if there is one.
 * @param {Spec} spec
 * @param {unknown} [value]
 */
export function settingName(spec, value) {
  const label = translate(spec.label);
  if (!value || value === true) return label;
  return t`${label}: ${spec.choices?.includes(String(value)) ? translate(choiceName(spec, String(value))) : String(value)}`;
}

/**
 * @param {Spec} spec
 * @param {string} text
 * @param {string} [label]
 */
export function optionLink(spec, text, label) {
  const { selected } = state;
  if (!selected) return text;
  const tab = MODEL_SPECS.includes(spec) ? tabOf(spec, selected) : undefined;
  return html`<button class="link" aria-label=${label ?? nothing} @click=${() => reveal(spec.name, tab)}>${text}</button>`;
}

/**
 * @param {unknown[]} entries
 * @param {number} [more] how many are not listed
 */
function listOf(entries, more) {
  const listed = entries.flatMap((entry, index) => (index > 0 ? [t`, `, entry] : [entry]));
  return more ? rich`${listed} and ${more} more` : listed;
}

/** @param {string[]} names */
export const someOf = (names) =>
  listOf(
    names.slice(0, MOST_NAMES).map((name) => html`<b>${name}</b>`),
    Math.max(0, names.length - MOST_NAMES),
  );

/**
 * Whether a message is about a file.
 * @param {Text} text
 * @param {string[]} spellings
 * @returns {boolean}
 */
export const mentions = ({ args = [] }, spellings) =>
  args.some(({ text, value, names = [], phrase }) =>
    phrase ? mentions(phrase, spellings) : [text, value, ...names].some((name) => name && spellings.includes(name)),
  );
