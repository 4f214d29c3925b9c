import { html, nothing } from "lit-html";
import { live } from "lit-html/directives/live.js";
import { repeat } from "lit-html/directives/repeat.js";
import { redraw, redrawSoon } from "../page/redraw.js";
import { baseName, counted, folderOf, formatBytes, formatCount, totalSize } from "../page/text.js";
import { cancelAll, combine, remove, select, workbench } from "../page/workbench.js";
import { icon } from "./icons.js";
import { controlOf, iconButton } from "./widgets.js";

/** @import { Item } from "../page/item.js" */

// A drop may hold ten thousand models, so only the rows around those in view exist.
const ROW_HEIGHT = 52;
const SPARE_ROWS = 300;

let topRow = 0;
/** @type {Item | undefined} the selection that was last scrolled into view */
let revealed;

export function modelListView() {
  const { items, selected } = workbench;
  if (selected && selected !== revealed) {
    revealed = selected;
    topRow = items.indexOf(selected);
    queueMicrotask(scrollToSelection);
  }
  const first = Math.max(0, Math.min(topRow, items.length) - SPARE_ROWS);
  const rows = items.slice(first, topRow + SPARE_ROWS);
  const space = `--row: ${ROW_HEIGHT}px; padding-top: ${first * ROW_HEIGHT}px; height: ${items.length * ROW_HEIGHT}px`;
  /** @param {Event} event */
  const scroll = (event) => {
    topRow = Math.floor(controlOf(event).scrollTop / ROW_HEIGHT);
    redrawSoon();
  };
  return html`<nav class="models" aria-label="Models">
    ${headView(items)}
    <div class="scroller" @scroll=${scroll}>
      <ul .style=${space} @keydown=${step}>
        ${repeat(rows, (item) => item, rowView)}
      </ul>
    </div>
    ${footView(items)}
  </nav>`;
}

/** Scrolls the list alone: on a phone, `scrollIntoView` would move the page away from the preview. */
function scrollToSelection() {
  const scroller = document.querySelector(".models .scroller");
  if (!scroller) return;
  const top = topRow * ROW_HEIGHT;
  scroller.scrollTop = Math.min(top, Math.max(scroller.scrollTop, top + ROW_HEIGHT - scroller.clientHeight));
}

/** @param {Item[]} items */
function headView(items) {
  const busy = items.filter((item) => item.busy).length;
  const failed = items.filter((item) => item.status === "failed");
  const showNextFailed = () => select(failed[(failed.findIndex((item) => item === workbench.selected) + 1) % failed.length]);
  const checked = items.filter((item) => item.checked).length;
  const checkAll = () => {
    for (const item of items) item.checked = checked < items.length;
    redraw();
  };
  const total = busy ? `${formatCount(items.length - busy)} of ${formatCount(items.length)}` : counted(items.length, "model");
  return html`<div class="list-head">
    <input type="checkbox" aria-label="Select all" .checked=${live(checked === items.length)} .indeterminate=${live(checked > 0 && checked < items.length)} @change=${checkAll} />
    <h2>${total}</h2>
    ${failed.length > 0 ? html`<button class="link failed" title="Show the next one" @click=${showNextFailed}>${formatCount(failed.length)} failed</button>` : nothing}
    ${busy ? html`<button class="link" @click=${cancelAll}>Cancel all</button><progress aria-label="All models" value=${1 - busy / items.length}></progress>` : nothing}
  </div>`;
}

/** @param {Item[]} items */
function footView(items) {
  const checked = items.filter((item) => item.checked);
  return html`<div class="list-foot">
    <button ?disabled=${checked.length < 2} title="Make one model of the ticked ones" @click=${() => combine(checked)}>${icon("merge")}Combine</button>
    <button class="quiet" ?disabled=${checked.length === 0} @click=${() => remove(checked)}>Remove</button>
  </div>`;
}

/** @param {Item} item */
function rowView(item) {
  const { name } = item.model;
  const current = item === workbench.selected;
  // Tab stops at the selected row only; the arrow keys reach the others.
  const tabIndex = current ? 0 : -1;
  const warnings = item.status === "done" ? (item.result?.report.warnings.length ?? 0) : 0;
  const check = () => {
    item.checked = !item.checked;
    redraw();
  };
  return html`<li class=${current ? "current" : ""} data-status=${item.status}>
    <input type="checkbox" aria-label="Select ${name}" tabindex=${tabIndex} .checked=${live(item.checked)} @change=${check} />
    <button class="row" aria-current=${current} tabindex=${tabIndex} title=${name} @click=${() => select(item)}>
      <span class="name"><span class="folder">${folderOf(name)}</span><span>${baseName(name)}</span></span>
      <span class="detail">${icon(warnings ? "warning" : item.status)}<span>${detailOf(item, warnings)}</span></span>
    </button>
    ${item.busy ? iconButton("close", `Cancel ${name}`, () => item.cancel(), tabIndex) : nothing}
  </li>`;
}

/**
 * @param {Item} item
 * @param {number} warnings
 */
function detailOf({ status, progress, outputs, model, batch }, warnings) {
  if (status === "converting") return `Converting, ${Math.round(100 * progress)}%`;
  if (status !== "done") return { waiting: "Waiting", failed: "Failed", cancelled: "Cancelled" }[status];
  // The size of a file inside a zip is not known here.
  const sourceSize = totalSize(model.sources.flatMap((path) => batch.files.get(path) ?? []));
  const sizes = [sourceSize, totalSize(outputs)].filter(Boolean).map(formatBytes).join(" → ");
  return warnings ? `${sizes} · ${counted(warnings, "warning")}` : sizes;
}

/** @param {KeyboardEvent} event */
function step(event) {
  const { items, selected } = workbench;
  const now = selected ? items.indexOf(selected) : 0;
  const wanted = { ArrowUp: now - 1, ArrowDown: now + 1, PageUp: now - 10, PageDown: now + 10, Home: 0, End: items.length }[event.key];
  if (wanted === undefined) return;
  event.preventDefault();
  select(items[Math.max(0, Math.min(wanted, items.length - 1))]);
  // This runs after the drawing that the selection has asked for.
  queueMicrotask(() => /** @type {HTMLElement | null} */ (document.querySelector(".models .current .row"))?.focus({ preventScroll: true }));
}
