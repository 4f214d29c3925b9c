import { html, nothing } from "lit-html";
import { live } from "lit-html/directives/live.js";
import { t } from "../locales/translate.js";
import { unfold } from "../page/actions/interface.js";
import { state } from "../page/store.js";
import { formatCount } from "../page/text.js";
import { icon } from "./icons.js";

/** @import { IconName } from "./icons.js" */

const PAGE_LENGTH = 100;
const ENDING_KEPT = 12;

/** @param {Event} event */
export const controlOf = (event) => /** @type {HTMLInputElement} */ (event.target);

/**
 * A listener that takes a double click for one.
 * @param {() => unknown} act
 */
export const once = (act) => (/** @type {MouseEvent} */ event) => event.detail > 1 || act();

/**
 * @param {IconName} name
 * @param {string} label
 * @param {() => unknown} act
 */
export const iconButton = (name, label, act, tabIndex = 0) =>
  html`<button class="icon-button" aria-label=${label} title=${label} tabindex=${tabIndex} @click=${act}>${icon(name)}</button>`;

/**
 * @param {{ label: string, id?: string, value: string, choices: [value: string, text: string][], choose: (value: string) => unknown }} menu
 */
export function dropDown({ label, id, value, choices, choose }) {
  /** @param {Event} event */
  const change = (event) => {
    const menu = controlOf(event);
    const chosen = menu.value;
    // The next drawing shows the choice, unless it was one that changes nothing yet.
    menu.value = value;
    choose(chosen);
  };
  return html`<select id=${id ?? nothing} aria-label=${label} @change=${change}>
    ${choices.map(([choice, text]) => html`<option value=${choice} .selected=${live(choice === value)}>${text}</option>`)}
  </select>`;
}

/**
 * A field that never shows text which was not taken.
 * @param {{ label?: string, id?: string, value: string, placeholder?: string, list?: string, disabled?: boolean, take: (typed: string) => string | undefined }} field
 *   `take` returns what the field is to show, or nothing when it refuses the text
 */
export function textField({ label, id, value, placeholder, list, disabled, take }) {
  /** @param {Event} event */
  const change = (event) => {
    const field = controlOf(event);
    field.value = take(field.value.trim()) ?? value;
  };
  return html`<input id=${id ?? nothing} type="text" aria-label=${label ?? nothing} autocomplete="off" spellcheck="false" list=${list ?? nothing}
    placeholder=${placeholder ?? nothing} ?disabled=${disabled} .value=${value} @change=${change} />`;
}

/** @param {{ label?: string, id?: string, checked: boolean, disabled?: boolean, set: (checked: boolean) => unknown }} box */
export const checkbox = ({ label, id, checked, disabled, set }) =>
  html`<input id=${id ?? nothing} type="checkbox" aria-label=${label ?? nothing} ?disabled=${disabled} .checked=${live(checked)} @change=${() => set(!checked)} />`;

/**
 * A name that loses its middle when there is no room, since the names of a batch differ at their ends.
 * @param {string} name
 */
export function shortenable(name) {
  const letters = [...name];
  if (letters.length <= ENDING_KEPT + 4) return html`<span class="ending">${name}</span>`;
  return html`<span class="beginning">${letters.slice(0, -ENDING_KEPT).join("")}</span><span class="ending">${letters.slice(-ENDING_KEPT).join("")}</span>`;
}

/**
 * @param {string} title
 * @param {unknown} body
 * @param {number} [count]
 */
export const section = (title, body, count) =>
  count === 0
    ? nothing
    : html`<section><h3>${title} ${count ? html`<span class="count">${formatCount(count)}</span>` : nothing}</h3>${body}</section>`;

/**
 * @param {"info" | "warning" | "failed" | "merge" | "done" | "cancelled"} kind
 * @param {unknown} text
 * @param {unknown} [actions]
 */
export const notice = (kind, text, actions, className = "") =>
  html`<div class="notice ${kind} ${className}">
    ${icon(kind)}
    <p role=${kind === "failed" ? "alert" : nothing}>${text}</p>
    ${actions ? html`<div class="buttons">${actions}</div>` : nothing}
  </div>`;

/**
 * How far the user has opened something in the selected model's panels, and the way to change that.
 * @param {string} key
 */
function unfolding(key) {
  const { selected } = state;
  return { extent: selected?.unfolded.get(key), set: (/** @type {number} */ extent) => selected && unfold(selected, key, extent) };
}

/**
 * A list that is drawn a hundred entries at a time, as a model may have tens of thousands.
 * @template T
 * @param {string} key
 * @param {T[]} entries
 * @param {(entry: T, index: number) => unknown} view
 */
export function pagedList(key, entries, view, className = "rows") {
  const { extent = PAGE_LENGTH, set } = unfolding(key);
  return html`<ul class=${className}>
    ${entries.slice(0, extent).map((entry, index) => html`<li>${view(entry, index)}</li>`)}
    ${entries.length > extent ? html`<li><button class="link" @click=${() => set(2 * extent)}>${t`Show more (${entries.length - extent} left)`}</button></li>` : nothing}
  </ul>`;
}

/**
 * A disclosure whose body is drawn only while it is open.
 * @param {string} key
 * @param {unknown} summary
 * @param {() => unknown} body
 */
export function disclosure(key, summary, body, openAtFirst = false) {
  const { extent, set } = unfolding(key);
  const open = Boolean(extent ?? openAtFirst);
  /** @param {Event} event */
  const toggle = (event) => {
    event.preventDefault();
    set(Number(!open));
  };
  return html`<details .open=${live(open)}><summary @click=${toggle}>${summary}</summary>${open ? body() : nothing}</details>`;
}
