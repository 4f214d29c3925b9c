import { html, nothing } from "lit-html";
import { live } from "lit-html/directives/live.js";
import { redraw } from "../page/redraw.js";
import { formatCount } from "../page/text.js";
import { workbench } from "../page/workbench.js";
import { icon } from "./icons.js";

/** @import { IconName } from "./icons.js" */

const PAGE_LENGTH = 100;

/** @param {Event} event */
export const controlOf = (event) => /** @type {HTMLInputElement} */ (event.target);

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
export const dropDown = ({ label, id, value, choices, choose }) =>
  html`<select id=${id ?? nothing} aria-label=${label} @change=${(/** @type {Event} */ event) => choose(controlOf(event).value)}>
    ${choices.map(([choice, text]) => html`<option value=${choice} .selected=${live(choice === value)}>${text}</option>`)}
  </select>`;

/**
 * A message of the converter, with the flags that it names set as code.
 * @param {string} message
 */
export const withFlags = (message) =>
  message.split(/(?<=[ (])(--[a-z-]+)/).map((part, index) => (index % 2 ? html`<code class="flag">${part}</code>` : part));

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
 * @param {"info" | "warning" | "failed" | "merge"} kind
 * @param {unknown} text
 * @param {unknown} [actions]
 */
export const notice = (kind, text, actions) =>
  html`<div class="notice ${kind}">
    ${icon(kind)}
    <p role=${kind === "failed" ? "alert" : nothing}>${text}</p>
    ${actions}
  </div>`;

/** @type {WeakMap<object, Map<string, number>>} how far the user has unfolded each list, for each model */
const unfolded = new WeakMap();

function unfoldedNow() {
  const owner = workbench.selected ?? workbench;
  const lists = unfolded.get(owner) ?? new Map();
  unfolded.set(owner, lists);
  return lists;
}

/**
 * A list that is drawn a hundred entries at a time, as a model may have tens of thousands.
 * @template T
 * @param {string} key
 * @param {T[]} entries
 * @param {(entry: T, index: number) => unknown} view
 */
export function pagedList(key, entries, view, className = "rows") {
  const lists = unfoldedNow();
  const shown = lists.get(key) ?? PAGE_LENGTH;
  const showMore = () => {
    lists.set(key, 2 * shown);
    redraw();
  };
  return html`<ul class=${className}>
    ${entries.slice(0, shown).map((entry, index) => html`<li>${view(entry, index)}</li>`)}
    ${entries.length > shown ? html`<li><button class="link" @click=${showMore}>Show more (${formatCount(entries.length - shown)} left)</button></li>` : nothing}
  </ul>`;
}

/**
 * A disclosure whose body is drawn only while it is open.
 * @param {string} key
 * @param {unknown} summary
 * @param {() => unknown} body
 */
export function disclosure(key, summary, body, openAtFirst = false) {
  const lists = unfoldedNow();
  const open = Boolean(lists.get(key) ?? openAtFirst);
  /** @param {Event} event */
  const toggle = (event) => {
    event.preventDefault();
    lists.set(key, Number(!open));
    redraw();
  };
  return html`<details .open=${live(open)}><summary @click=${toggle}>${summary}</summary>${open ? body() : nothing}</details>`;
}
