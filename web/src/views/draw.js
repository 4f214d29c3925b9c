// The one place where the page is drawn, and the focus is looked after.

import { render } from "lit-html";
import { t } from "../locales/translate.js";
import { focusGiven } from "../page/actions/interface.js";
import { state } from "../page/store.js";
import { appView } from "./app.js";
import { followTime } from "./clip-player.js";
import { revealSelectedRow } from "./model-list.js";

/** Where the focus goes when its element has gone, best first. */
const HOMES = [".models .current .row", ".title h2", ".drop-zone button"];

const root = /** @type {HTMLElement} */ (document.getElementById("app"));

/** @param {string} selector */
const find = (selector) => /** @type {HTMLElement | null} */ (document.querySelector(selector));

export function draw() {
  const { language, settings, selected, preview, focus } = state;
  document.documentElement.setAttribute("data-theme", settings.theme);
  if (!language) return;
  document.documentElement.setAttribute("lang", language);
  document.title = t`meshferry: convert 3D models to GLB`;

  const focused = document.activeElement;
  render(appView(), root);
  if (selected) preview.viewer?.describe(t`Preview of ${selected.model.name}`);
  revealSelectedRow();
  followTime();

  const dialog = document.querySelector("dialog");
  if (dialog && !dialog.open) dialog.showModal();
  if (focus) {
    (find(focus) ?? find("#panel"))?.focus({ preventScroll: focus === HOMES[0] });
    focusGiven();
  } else if (focused && (!focused.isConnected || focused.matches(":disabled"))) {
    const twin = focused.id ? document.getElementById(focused.id) : null;
    const opener = focused.closest("dialog") && find("#clear");
    [twin, opener, ...HOMES.map(find)].find((element) => element && !element.matches(":disabled"))?.focus({ preventScroll: true });
  }
}
