import { html, nothing } from "lit-html";
import { rich, t } from "../locales/translate.js";
import { cancelOne, convert } from "../page/actions/conversions.js";
import { separate } from "../page/actions/list.js";
import { retryPreview } from "../page/actions/preview.js";
import { isBusy, outputsOf } from "../page/item.js";
import { state } from "../page/store.js";
import { baseName, formatBytes, totalSize } from "../page/text.js";
import { clipsText, trianglesText, verticesText } from "./amounts.js";
import { clipPlayerView } from "./clip-player.js";
import { icon } from "./icons.js";
import { messageView } from "./messages.js";
import { cancelledNotice, mergeNotice, openingNotice, problemNotice, remarkNotice, rememberedNotice, warningsNotice } from "./notices.js";
import { outputView } from "./output.js";
import { missingNotice, questionNotices, receiptNotice } from "./side-files.js";
import { viewToolsView } from "./view-tools.js";
import { shortenable } from "./widgets.js";

/** @import { Item } from "../page/state.js" */

/** @param {Item} item */
export function stageView(item) {
  const { preview, settings } = state;
  const { name, sources } = item.model;
  return html`<section class="stage" aria-label=${t`Selected model`}>
    <div class="title-bar">
      <div class="title">
        <h2 title=${name} aria-label=${baseName(name)} tabindex="-1">${shortenable(baseName(name))}</h2>
        <p>
          <span role="status">${summaryOf(item)}</span>
          ${sources.length > 1 ? html`<button class="link" @click=${() => separate(item)}>${t`Separate`}</button>` : nothing}
        </p>
      </div>
      ${outputView(item)}
    </div>
    <div class="notices">
      ${problemNotice()} ${openingNotice()} ${questionNotices()} ${receiptNotice(item)} ${cancelledNotice()} ${remarkNotice()}
      ${missingNotice(item)} ${mergeNotice()} ${warningsNotice(item)} ${rememberedNotice()}
    </div>
    <div class="viewport ${preview.ready ? "ready" : ""}" data-background=${settings.background}>
      <div class="canvas" ?inert=${!preview.ready}>${preview.viewer?.element}</div>
      ${preview.ready ? viewToolsView(item) : nothing} ${coverView(item)}
    </div>
    ${preview.ready ? clipPlayerView() : nothing}
  </section>`;
}

/** @param {Item} item */
function summaryOf(item) {
  const { status, outcome, model } = item;
  if (status !== "done" || !outcome)
    return { waiting: t`Waiting`, converting: t`Converting`, failed: t`Not converted`, cancelled: t`Cancelled`, done: "" }[status];
  const { triangles, vertices, clips } = outcome.result.report.counts;
  const sizes = [state.preview.bytesBefore, totalSize(outputsOf(item))].flatMap((bytes) => (bytes === undefined ? [] : formatBytes(bytes)));
  const content = triangles ? trianglesText(triangles) : vertices || !clips ? verticesText(vertices) : clipsText(clips);
  return [sizes.join(" → "), content, ...(model.sources.length > 1 ? [t`from ${model.sources.length} files`] : [])].join(" · ");
}

/**
 * What lies over the viewer, or stands in its place.
 * @param {Item} item
 */
function coverView(item) {
  const { ready, remark, failed } = state.preview;
  if (isBusy(item)) {
    return html`<div class=${ready ? "remark" : "cover"}>
      <p>${item.status === "waiting" ? t`Waiting for its turn…` : t`Converting…`}</p>
      <progress aria-label=${t`Conversion`} value=${item.progress || nothing}></progress>
      <button @click=${() => cancelOne(item)}>${t`Cancel`}</button>
    </div>`;
  }
  if (item.status === "cancelled") {
    return html`<div class="cover opaque">
      ${icon("cancelled")}<p>${t`The conversion was cancelled.`}</p>
      <button @click=${() => convert([item])}>${t`Convert again`}</button>
    </div>`;
  }
  if (item.status === "failed") {
    return html`<div class="cover failed">
      ${icon("failed")}<h3>${t`This model could not be converted`}</h3>
      <p role="alert">${messageView(item.outcome?.templates.error)}</p>
    </div>`;
  }
  if (ready) return remark ? html`<p class="remark">${messageView(remark)}</p>` : nothing;
  if (!failed)
    return html`<div class="cover">${icon(remark ? "info" : "converting")}<p>${remark ? messageView(remark) : t`Loading the preview…`}</p></div>`;
  return html`<div class="cover">
    ${icon("info")}<p>${rich`No preview: ${messageView(remark)}. The download is not affected.`}</p>
    <button @click=${retryPreview}>${t`Try again`}</button>
  </div>`;
}
