import { html, nothing } from "lit-html";
import { preview, setAid, showVariant } from "../page/preview.js";
import { redraw } from "../page/redraw.js";
import { saveSettings, settings } from "../page/settings.js";
import { dropDown, iconButton } from "./widgets.js";

/** @import { Aid } from "../viewer/aids.js" */

/** @type {[aid: Aid, label: string, hint: string][]} */
const AIDS = [
  ["shaded", "Shaded", "The model's own materials"],
  ["normals", "Normals", "Normals as colours, in view space"],
  ["checker", "UV checker", "The first UV set; A1 is the top left of the texture"],
  ["backFaces", "Back faces", "Fronts are blue, backs are red"],
];

/** The controls that change how the preview looks, and never the download. */
export function viewToolsView() {
  const systemIsDark = matchMedia("(prefers-color-scheme: dark)").matches;
  const theme = settings.theme === "system" ? (systemIsDark ? "dark" : "light") : settings.theme;
  const other = (settings.background === "theme" ? theme : settings.background) === "dark" ? "light" : "dark";
  const switchBackground = () => {
    saveSettings({ background: other === theme ? "theme" : other });
    redraw();
  };
  return html`<div class="view-tools">
    <div class="segments" role="group" aria-label="View">
      ${AIDS.map(([aid, label, hint]) => html`<button aria-pressed=${aid === preview.aid} title=${hint} @click=${() => setAid(aid)}>${label}</button>`)}
    </div>
    ${variantMenu()}
    <div class="segments">
      ${iconButton(other, `Use a ${other} background`, switchBackground)} ${iconButton("reset", "Reset view", () => preview.viewer?.resetView())}
    </div>
  </div>`;
}

function variantMenu() {
  const { availableVariants = [], variantName } = preview.viewer?.element ?? {};
  if (availableVariants.length === 0) return nothing;
  /** @type {[string, string][]} */
  const variants = availableVariants.map((name) => [name, name]);
  return dropDown({ label: "Variant", value: variantName ?? "", choices: [["", "Default variant"], ...variants], choose: showVariant });
}
