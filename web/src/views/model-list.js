import { html, nothing } from "lit-html";
import { live } from "lit-html/directives/live.js";
import { repeat } from "lit-html/directives/repeat.js";
import { t } from "../locales/translate.js";
import { cancel, cancelAll } from "../page/actions/conversions.js";
import { check, combine, remove, scrollTo, select } from "../page/actions/list.js";
import { isBusy, namesAmong, outputsOf } from "../page/item.js";
import { state } from "../page/store.js";
import { baseName, folderOf, formatBytes, totalSize } from "../page/text.js";
import { changesText, warningsText } from "./amounts.js";
import { icon } from "./icons.js";
import { controlOf, iconButton, shortenable } from "./widgets.js";

/** @import { Item } from "../page/state.js" */

// A drop may hold ten thousand models, so only the rows around those in view exist.
const ROW_HEIGHT = 52;
const SPARE_ROWS = 300;

/** @type {Item | undefined} the selection that was last scrolled into view */
let revealed;

export function modelListView() {
  const { items, topRow } = state;
  const nameOf = namesAmong(items);
  const first = Math.max(0, Math.min(topRow, items.length) - SPARE_ROWS);
  const rows = items.slice(first, topRow + SPARE_ROWS);
  const space = `--row: ${ROW_HEIGHT}px; padding-top: ${first * ROW_HEIGHT}px; height: ${items.length * ROW_HEIGHT}px`;
  return html`<nav class="models" aria-label=${t`Models`}>
    ${headView(items)}
    <div class="scroller" @scroll=${(/** @type {Event} */ event) => scrollTo(Math.floor(controlOf(event).scrollTop / ROW_HEIGHT))}>
      <ul .style=${space} @keydown=${step}>
        ${repeat(
          rows,
          (item) => item,
          (item) => rowView(item, nameOf(item)),
        )}
      </ul>
    </div>
    ${footView(items)}
  </nav>`;
}

/** Scrolls the list alone: on a phone, `scrollIntoView` would move the page away from the preview. */
export function revealSelectedRow() {
  const { items, selected } = state;
  const scroller = document.querySelector(".models .scroller");
  if (!scroller || !selected || selected === revealed) return;
  revealed = selected;
  const top = items.indexOf(selected) * ROW_HEIGHT;
  scroller.scrollTop = Math.min(top, Math.max(scroller.scrollTop, top + ROW_HEIGHT - scroller.clientHeight));
}

/** @param {Item[]} items */
function headView(items) {
  const busy = items.filter(isBusy).length;
  const unfinished = busy + items.filter(({ status }) => status === "cancelled").length;
  const failed = items.filter(({ status }) => status === "failed");
  const showNextFailed = () => select(failed[(failed.findIndex((item) => item === state.selected) + 1) % failed.length]);
  const checked = items.filter((item) => item.checked).length;
  return html`<div class="list-head">
    <input type="checkbox" aria-label=${t`Select all`} .checked=${live(checked === items.length)}
      .indeterminate=${live(checked > 0 && checked < items.length)} @change=${() => check(items, checked < items.length)} />
    <h2>${unfinished ? t`${items.length - unfinished} of ${items.length}` : t`${items.length} models`}</h2>
    ${failed.length > 0 ? html`<button class="link failed" title=${t`Show the next one`} @click=${showNextFailed}>${t`${failed.length} failed`}</button>` : nothing}
    ${busy ? html`<button class="link" @click=${cancelAll}>${t`Cancel all`}</button>` : nothing}
    ${unfinished ? html`<progress aria-label=${t`All models`} value=${1 - unfinished / items.length}></progress>` : nothing}
  </div>`;
}

/** @param {Item[]} items */
function footView(items) {
  const checked = items.filter((item) => item.checked);
  return html`<div class="list-foot" id="option-combine" tabindex="-1">
    <button ?disabled=${checked.length < 2} title=${t`Make one model of the ticked ones`} @click=${() => combine(checked)}>${icon("merge")}${t`Combine`}</button>
    <button class="quiet" ?disabled=${checked.length === 0} @click=${() => remove(checked)}>${t`Remove`}</button>
  </div>`;
}

/**
 * @param {Item} item
 * @param {string} name
 */
function rowView(item, name) {
  const current = item === state.selected;
  // Tab stops at the selected row only; the arrow keys reach the others.
  const tabIndex = current ? 0 : -1;
  const warnings = item.status === "done" ? (item.outcome?.result.report.warnings.length ?? 0) : 0;
  return html`<li class=${current ? "current" : ""} data-status=${item.status}>
    <input type="checkbox" aria-label=${t`Select ${name}`} tabindex=${tabIndex} .checked=${live(item.checked)} @change=${() => check([item], !item.checked)} />
    <button class="row" aria-current=${current} tabindex=${tabIndex} title=${name} @click=${() => select(item)}>
      <span class="name"><span class="folder"><bdi>${folderOf(name)}</bdi></span>${shortenable(baseName(name))}</span>
      <span class="detail">${icon(warnings ? "warning" : item.status)}<span>${detailOf(item, warnings)}</span></span>
    </button>
    ${isBusy(item) ? iconButton("close", t`Cancel ${name}`, () => cancel([item]), tabIndex) : nothing}
  </li>`;
}

/**
 * @param {Item} item
 * @param {number} warnings
 */
function detailOf(item, warnings) {
  const { status, progress, model, batch, options } = item;
  if (status === "converting") return t`Converting, ${Math.round(100 * progress)}%`;
  if (status !== "done") return { waiting: t`Waiting`, failed: t`Failed`, cancelled: t`Cancelled` }[status];
  // The size of a file inside a zip is not known here.
  const sourceSize = totalSize(model.sources.flatMap((path) => batch.files.get(path) ?? []));
  const sizes = [sourceSize, totalSize(outputsOf(item))].filter(Boolean).map(formatBytes).join(" → ");
  const changes = Object.keys(options).length;
  return [sizes, warnings && warningsText(warnings), changes && changesText(changes)].filter(Boolean).join(" · ");
}

/** @param {KeyboardEvent} event */
function step(event) {
  const { items, selected } = state;
  const now = selected ? items.indexOf(selected) : 0;
  const wanted = { ArrowUp: now - 1, ArrowDown: now + 1, PageUp: now - 10, PageDown: now + 10, Home: 0, End: items.length }[event.key];
  if (wanted === undefined) return;
  event.preventDefault();
  select(items[Math.max(0, Math.min(wanted, items.length - 1))], ".models .current .row");
}
