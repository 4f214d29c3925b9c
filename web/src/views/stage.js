import { html, nothing } from "lit-html";
import { downloadAll, downloadOne } from "../page/download.js";
import { OUTPUT_FORMATS, OUTPUT_SPECS } from "../page/options.js";
import { preview } from "../page/preview.js";
import { settings } from "../page/settings.js";
import { baseName, counted, formatBytes, totalSize } from "../page/text.js";
import { changeOutput, separate, showProblem, workbench } from "../page/workbench.js";
import { icon } from "./icons.js";
import { mergeNotice, missingNotice, openingNotice, problemNotice, rememberedNotice, unusedNotice } from "./notices.js";
import { clipPlayerView } from "./clip-player.js";
import { viewToolsView } from "./view-tools.js";
import { dropDown, withFlags } from "./widgets.js";

/** @import { Item } from "../page/item.js" */

/** @type {Record<string, string>} */
const CHOICE_NAMES = Object.fromEntries(OUTPUT_FORMATS.map(({ name, label }) => [name, label]));

/** @param {Item} item */
export const stageView = (item) =>
  html`<section class="stage" aria-label="Selected model">
    <div class="title-bar">
      <div class="title">
        <h2 title=${item.model.name}>${baseName(item.model.name)}</h2>
        <p><span role="status">${summaryOf(item)}</span>${item.parts.length > 0 ? html`<button class="link" @click=${() => separate(item)}>Separate</button>` : nothing}</p>
      </div>
      <div class="buttons">${outputControls()} ${downloadButtons(item)}</div>
    </div>
    <div class="notices">${problemNotice()} ${openingNotice()} ${missingNotice(item)} ${unusedNotice(item)} ${mergeNotice()} ${rememberedNotice()}</div>
    <div class="viewport ${preview.ready ? "ready" : ""}" data-background=${settings.background}>
      <div class="canvas" ?inert=${!preview.ready}>${preview.viewer?.element}</div>
      ${preview.ready ? viewToolsView() : nothing} ${coverView(item)}
    </div>
    ${preview.ready ? clipPlayerView() : nothing}
  </section>`;

/** @param {Item} item */
function summaryOf({ status, outputs, result, model }) {
  if (status !== "done" || !result)
    return { waiting: "Waiting", converting: "Converting", failed: "Not converted", cancelled: "Cancelled", done: "" }[status];
  const { triangles, vertices, clips } = result.report.counts;
  const content = triangles
    ? counted(triangles, "triangle")
    : vertices || !clips
      ? counted(vertices, "vertex", "vertices")
      : counted(clips, "clip");
  const origin = model.sources.length > 1 ? [`from ${model.sources.length} files`] : [];
  return [formatBytes(totalSize(outputs)), content, ...origin].join(" · ");
}

function outputControls() {
  const applying = OUTPUT_SPECS.filter((spec) => !spec.outputs || spec.outputs.includes(settings.output.format ?? OUTPUT_FORMATS[0].name));
  return applying.map(({ name, label, choices = [] }) =>
    dropDown({
      label,
      value: String(settings.output[name] ?? choices[0]),
      choices: choices.map((choice) => [choice, CHOICE_NAMES[choice] ?? `${choice} ${label.toLowerCase()}`]),
      choose: (choice) => changeOutput({ [name]: choice }),
    }),
  );
}

/** @param {Item} item */
function downloadButtons(item) {
  const { items } = workbench;
  const { outputs } = item;
  const kind = outputs.length > 1 ? " zip" : "";
  const allReady = !items.some(({ busy }) => busy) && items.some(({ status }) => status === "done");
  return html`<button class="primary" ?disabled=${outputs.length === 0} @click=${() => downloadOne(item).catch(showProblem)}>
      ${icon("download")}Download${kind}
    </button>
    ${items.length > 1 ? html`<button ?disabled=${!allReady} @click=${() => downloadAll(items).catch(showProblem)}>Download all</button>` : nothing}`;
}

/**
 * What lies over the viewer, or stands in its place.
 * @param {Item} item
 */
function coverView(item) {
  const again = html`<button @click=${() => item.convert(true)}>Convert again</button>`;
  if (item.busy) {
    return html`<div class=${preview.ready ? "remark" : "cover"}>
      <p>${item.status === "waiting" ? "Waiting for its turn…" : "Converting…"}</p>
      <progress aria-label="Conversion" value=${item.progress || nothing}></progress>
      <button @click=${() => item.cancel()}>Cancel</button>
    </div>`;
  }
  if (item.status === "cancelled") return html`<div class="cover">${icon("cancelled")}<p>The conversion was cancelled.</p>${again}</div>`;
  if (item.result?.error) {
    return html`<div class="cover failed">${icon("failed")}<h3>This model could not be converted</h3><p role="alert">${withFlags(item.result.error.message)}</p></div>`;
  }
  if (preview.ready) return preview.remark ? html`<p class="remark">${preview.remark}</p>` : nothing;
  return html`<div class="cover">${icon(preview.remark ? "info" : "converting")}<p>${preview.remark || "Loading the preview…"}</p></div>`;
}
