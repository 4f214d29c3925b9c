import { html, nothing } from "lit-html";
import { t } from "../locales/translate.js";
import { saveSettings } from "../page/actions/interface.js";
import { resetView, setAid, showBefore, showVariant } from "../page/actions/preview.js";
import { state } from "../page/store.js";
import { dropDown, iconButton } from "./widgets.js";

/** @import { Item } from "../page/state.js" */
/** @import { Aid } from "../viewer/aids.js" */

/**
 * The controls that change how the preview looks, and never the download.
 * @param {Item} item
 */
export function viewToolsView(item) {
  const { settings, preview } = state;
  /** @type {[aid: Aid, label: string, hint: string][]} */
  const aids = [
    ["shaded", t`Shaded`, t`The model's own materials`],
    ["normals", t`Normals`, t`Normals as colours, in view space`],
    ["checker", t`UV checker`, t`The first UV set; A1 is the top left of the texture`],
    ["backFaces", t`Back faces`, t`Fronts are blue, backs are red`],
  ];
  const systemIsDark = matchMedia("(prefers-color-scheme: dark)").matches;
  const theme = settings.theme === "system" ? (systemIsDark ? "dark" : "light") : settings.theme;
  const other = (settings.background === "theme" ? theme : settings.background) === "dark" ? "light" : "dark";
  const switchBackground = () => saveSettings({ background: other === theme ? "theme" : other });
  return html`<div class="view-tools">
    <div class="segments" role="group" aria-label=${t`View`}>
      ${aids.map(([aid, label, hint]) => html`<button aria-pressed=${aid === preview.aid} title=${hint} @click=${() => setAid(aid)}>${label}</button>`)}
    </div>
    ${item.outcome?.request.options.optimize ? comparisonView() : nothing} ${variantMenu()}
    <div class="segments">
      ${iconButton(other, other === "dark" ? t`Use a dark background` : t`Use a light background`, switchBackground)}
      ${iconButton("reset", t`Reset view`, resetView)}
    </div>
  </div>`;
}

function comparisonView() {
  const { showsBefore } = state.preview;
  return html`<div class="segments" role="group" aria-label=${t`Compare`}>
    <button aria-pressed=${showsBefore} title=${t`Without optimizing; the download stays optimized`} @click=${() => showBefore(true)}>${t`Before`}</button>
    <button aria-pressed=${!showsBefore} title=${t`The download`} @click=${() => showBefore(false)}>${t`After`}</button>
  </div>`;
}

function variantMenu() {
  const { availableVariants = [], variantName } = state.preview.viewer?.element ?? {};
  if (availableVariants.length === 0) return nothing;
  /** @type {[string, string][]} */
  const variants = availableVariants.map((name) => [name, name]);
  return dropDown({ label: t`Variant`, value: variantName ?? "", choices: [["", t`Default variant`], ...variants], choose: showVariant });
}
