import { html, nothing } from "lit-html";
import { keyed } from "lit-html/directives/keyed.js";
import { t } from "../locales/translate.js";
import { openTab } from "../page/actions/interface.js";
import { MODEL_SPECS } from "../page/options.js";
import { tabOf, tabsOf } from "../page/places.js";
import { state } from "../page/store.js";
import { clipsView } from "./clips.js";
import { sceneView } from "./inspector.js";
import { mappingView } from "./mapping.js";
import { materialsView } from "./materials.js";
import { optionsView } from "./options.js";
import { reportView } from "./report.js";

/** @import { Item, Tab } from "../page/state.js" */

/** @type {Record<Tab, (item: Item) => unknown>} */
const PANELS = {
  report: reportView,
  mapping: mappingView,
  options: optionsView,
  materials: materialsView,
  clips: clipsView,
  scene: sceneView,
};

/** @param {Item} item */
export function panelsView(item) {
  const names = { report: t`Report`, mapping: t`Mapping`, options: t`Options`, materials: t`Materials`, clips: t`Clips`, scene: t`Scene` };
  const tabs = tabsOf(item);
  const shown = tabs.includes(state.tab) ? state.tab : tabs[0];
  const changed = MODEL_SPECS.filter(({ name }) => name in item.options).map((spec) => tabOf(spec, item));
  const hasWarnings = Boolean(item.outcome?.result.report.warnings.length);
  /** @param {KeyboardEvent} event */
  const step = (event) => {
    const now = tabs.indexOf(shown);
    const wanted = { ArrowLeft: now - 1, ArrowRight: now + 1, Home: 0, End: -1 }[event.key];
    if (wanted === undefined) return;
    event.preventDefault();
    openTab(tabs[(wanted + tabs.length) % tabs.length]);
  };
  /** @param {Tab} tab */
  const tabView = (tab) =>
    html`<button id="tab-${tab}" role="tab" aria-selected=${tab === shown} aria-controls=${tab === shown ? "panel" : nothing} tabindex=${tab === shown ? 0 : -1}
      class=${tab === "report" && hasWarnings ? "warned" : changed.includes(tab) ? "changed" : ""} @click=${() => openTab(tab)}>
      ${names[tab]}
    </button>`;
  return html`<section class="panels" aria-label=${t`Details`}>
    <div role="tablist" @keydown=${step}>${tabs.map(tabView)}</div>
    ${keyed(shown, html`<div id="panel" role="tabpanel" aria-labelledby="tab-${shown}" tabindex="0">${keyed(item, PANELS[shown](item))}</div>`)}
  </section>`;
}
