// The control of an option, made from its definition in core/options.go.

import { html, nothing } from "lit-html";
import { live } from "lit-html/directives/live.js";
import { accepts } from "../page/options.js";
import { spelledOut } from "../page/text.js";
import { changeOptions } from "../page/workbench.js";
import { controlOf, dropDown } from "./widgets.js";

/** @import { Item } from "../page/item.js" */
/** @import { Spec } from "../page/options.js" */

/**
 * @param {Item} item
 * @param {Spec} spec
 */
export function fieldView(item, spec) {
  const id = `option-${spec.name}`;
  const value = item.options[spec.name];
  /** @param {unknown} chosen */
  const set = (chosen) => changeOptions([item], { [spec.name]: chosen });
  const guessed = item.known.guesses.find((guess) => guess.option === spec.name)?.value;
  const control = spec.kind === "boolean" ? checkbox : spec.kind === "choice" ? choice : number;
  return html`<div class="field ${value === undefined ? "" : "changed"}">
    <label for=${id}>${spec.label}</label>
    ${control({ spec, id, value, guessed, set })}
    <p>${spec.help}</p>
  </div>`;
}

/** @typedef {(field: { spec: Spec, id: string, value: unknown, guessed?: string, set: (value: unknown) => void }) => unknown} Control */

/** @type {Control} */
const checkbox = ({ id, value, set }) =>
  html`<input id=${id} type="checkbox" .checked=${live(Boolean(value))} @change=${() => set(!value)} />`;

/** @type {Control} */
function choice({ spec: { label, choices = [] }, id, value, guessed, set }) {
  /** @param {string} name */
  const text = (name) => (name === "auto" && guessed ? `Auto (${guessed})` : spelledOut(name || "none"));
  return dropDown({ label, id, value: String(value ?? choices[0]), choices: choices.map((name) => [name, text(name)]), choose: set });
}

/** @type {Control} */
function number({ spec, id, value, guessed, set }) {
  /** @param {Event} event */
  const change = (event) => {
    const input = controlOf(event);
    const valid = input.value === "" ? !input.validity.badInput : accepts(spec, input.valueAsNumber);
    const limits = [spec.above === undefined ? [] : `above ${spec.above}`, spec.below === undefined ? [] : `below ${spec.below}`].flat();
    input.setCustomValidity(valid ? "" : `Enter a ${spec.kind === "integer" ? "whole " : ""}number ${limits.join(" and ")}.`);
    if (valid) set(input.valueAsNumber || undefined);
    else input.reportValidity();
  };
  return html`<input id=${id} type="number" step="any" min=${spec.above ?? nothing} placeholder=${guessed || "Default"} .value=${String(value ?? "")} @change=${change} />`;
}
