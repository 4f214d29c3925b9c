import { html, nothing } from "lit-html";
import { topLevel } from "../engine/paths.js";
import { flagsFor } from "../page/command-line.js";
import { mergeOffer } from "../page/merge-offer.js";
import { picker } from "../page/pickers.js";
import { redraw } from "../page/redraw.js";
import { saveSettings, settings } from "../page/settings.js";
import { baseName, counted } from "../page/text.js";
import { cancelAll, combine, showProblem, workbench } from "../page/workbench.js";
import { iconButton, notice } from "./widgets.js";

/** @import { Item } from "../page/item.js" */

const MOST_NAMES = 3;

/** @type {WeakSet<Item>} clip files that the user chose not to merge */
const declined = new WeakSet();

/** @param {string[]} names */
function someOf(names) {
  const rest = names.length - MOST_NAMES;
  return html`${names.slice(0, MOST_NAMES).map((name, index) => html`${index ? ", " : ""}<b>${name}</b>`)}${rest > 0 ? ` and ${rest} more` : ""}`;
}

export const problemNotice = () =>
  workbench.problem
    ? notice(
        "failed",
        workbench.problem,
        iconButton("close", "Dismiss", () => showProblem("")),
      )
    : nothing;

export const openingNotice = () =>
  workbench.opening.size > 0 ? notice("info", "Looking for models…", html`<button @click=${cancelAll}>Cancel</button>`) : nothing;

export function rememberedNotice() {
  const flags = flagsFor(settings.remembered);
  if (flags.length === 0) return nothing;
  const forget = () => {
    saveSettings({ remembered: {} });
    redraw();
  };
  return notice("info", html`New models start with <code>${flags.join(" ")}</code>`, html`<button @click=${forget}>Forget</button>`);
}

/** @param {Item} item */
export function missingNotice(item) {
  const missing = item.result?.report.missingFiles ?? [];
  if (missing.length === 0) return nothing;
  return notice(
    "warning",
    html`Missing: ${someOf(missing.map(baseName))}. Drop ${missing.length === 1 ? "it" : "them"} here to complete the model.`,
    html`<button @click=${() => picker("files").click()}>Add missing files</button>`,
  );
}

/** @param {Item} item */
export function unusedNotice(item) {
  const { offered, status, known } = item;
  if (status !== "done" || offered.length === 0) return nothing;
  // A zip counts as used when a file in it is.
  const used = new Set([...known.usedFiles, ...topLevel(known.usedFiles)]);
  if (offered.some((path) => used.has(path))) return nothing;
  const dismiss = () => {
    item.offered = [];
    redraw();
  };
  const text = html`This model found no use for ${someOf(offered.map(baseName))}. An image can be put in a slot under Materials.`;
  return notice("info", text, iconButton("close", "Dismiss", dismiss));
}

export function mergeNotice() {
  const offer = mergeOffer(workbench.items);
  if (!offer || offer.clips.every((item) => declined.has(item))) return nothing;
  const { character, clips } = offer;
  const decline = () => {
    for (const item of clips) declined.add(item);
    redraw();
  };
  return notice(
    "merge",
    html`The animation in ${someOf(clips.map(({ model }) => baseName(model.name)))} fits <b>${baseName(character.model.name)}</b>.`,
    html`<button class="primary" @click=${() => combine([character, ...clips])}>Merge ${counted(clips.length, "clip file")}</button>
      ${iconButton("close", "Keep the files apart", decline)}`,
  );
}
