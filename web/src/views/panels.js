import { html, nothing } from "lit-html";
import { keyed } from "lit-html/directives/keyed.js";
import { specOf } from "../page/options.js";
import { redraw } from "../page/redraw.js";
import { inspectorView } from "./inspector.js";
import { mappingView } from "./mapping.js";
import { materialsView } from "./materials.js";
import { optionsView } from "./options.js";
import { reportView } from "./report.js";

/** @import { Item } from "../page/item.js" */

/** @type {Record<string, (item: Item) => unknown>} */
const PANELS = {
  Report: (item) => reportView(item, (option) => revealOption(item, option)),
  Mapping: mappingView,
  Options: optionsView,
  Materials: materialsView,
  Scene: inspectorView,
};

let chosen = "Report";

/** @param {Item} item */
export function panelsView(item) {
  const names = Object.keys(PANELS).filter((name) => name !== "Mapping" || item.isCapture);
  const shown = names.includes(chosen) ? chosen : names[0];
  /** @param {KeyboardEvent} event */
  const step = (event) => {
    const now = names.indexOf(shown);
    const wanted = { ArrowLeft: now - 1, ArrowRight: now + 1, Home: 0, End: -1 }[event.key];
    if (wanted === undefined) return;
    event.preventDefault();
    const name = names[(wanted + names.length) % names.length];
    open(name, `tab-${name}`);
  };
  /** @param {string} name */
  const tab = (name) =>
    html`<button id="tab-${name}" role="tab" aria-selected=${name === shown} aria-controls=${name === shown ? "panel" : nothing} tabindex=${name === shown ? 0 : -1} @click=${() => open(name)}>
      ${name}
    </button>`;
  return html`<section class="panels" aria-label="Details">
    <div role="tablist" @keydown=${step}>${names.map(tab)}</div>
    ${keyed(shown, html`<div id="panel" role="tabpanel" aria-labelledby="tab-${shown}" tabindex="0">${keyed(item, PANELS[shown](item))}</div>`)}
  </section>`;
}

/**
 * @param {string} name
 * @param {string} [focus] the id of an element that is there once the panel is drawn
 */
function open(name, focus) {
  chosen = name;
  redraw();
  if (focus) queueMicrotask(() => (document.getElementById(focus) ?? document.getElementById("panel"))?.focus());
}

/**
 * @param {Item} item
 * @param {string} option
 */
function revealOption(item, option) {
  const inMapping = item.isCapture && (specOf(option)?.inputs?.includes("csv") || option === "flipV");
  open(option === "texture" ? "Materials" : inMapping ? "Mapping" : "Options", `option-${option}`);
}
