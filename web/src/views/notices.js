// The bars above the preview, but for those about side files.

import { html, nothing } from "lit-html";
import { rich, t } from "../locales/translate.js";
import { resume } from "../page/actions/conversions.js";
import { cancelOpenings } from "../page/actions/drops.js";
import { dismiss, openTab } from "../page/actions/interface.js";
import { combine, keepApart, mergeClips } from "../page/actions/list.js";
import { forget } from "../page/actions/options.js";
import { mergeOffer } from "../page/merge-offer.js";
import { PORTABLE_SPECS } from "../page/options.js";
import { state } from "../page/store.js";
import { baseName } from "../page/text.js";
import { warningsText } from "./amounts.js";
import { messageView, settingName, someOf } from "./messages.js";
import { iconButton, notice } from "./widgets.js";

/** @import { Item } from "../page/state.js" */

const MOST_WARNINGS = 2;

export const problemNotice = () =>
  state.problem
    ? notice(
        "failed",
        messageView(state.problem),
        iconButton("close", t`Dismiss`, () => dismiss("problem")),
      )
    : nothing;

export const remarkNotice = () =>
  state.remark
    ? notice(
        "info",
        messageView(state.remark),
        iconButton("close", t`Dismiss`, () => dismiss("remark")),
      )
    : nothing;

export const openingNotice = () =>
  state.openings.size > 0 ? notice("info", t`Looking for models…`, html`<button @click=${cancelOpenings}>${t`Cancel`}</button>`) : nothing;

export function cancelledNotice() {
  const { items } = state;
  const cancelled = items.filter(({ status }) => status === "cancelled").length;
  if (cancelled === 0 || items.length === 1) return nothing;
  return notice("cancelled", t`Cancelled: ${cancelled} of ${items.length} models.`, html`<button @click=${resume}>${t`Resume`}</button>`);
}

export function rememberedNotice() {
  const { remembered } = state.settings;
  const names = PORTABLE_SPECS.filter(({ name }) => name in remembered).map((spec) => settingName(spec, remembered[spec.name]));
  if (names.length === 0) return nothing;
  return notice(
    "info",
    rich`New models start with ${html`<b>${names.join(t`, `)}</b>`}`,
    html`<button @click=${forget}>${t`Forget`}</button>`,
  );
}

/**
 * The first warnings, for when the report is out of sight: behind another tab, or below the fold.
 * @param {Item} item
 */
export function warningsNotice({ outcome, status }) {
  const warnings = (status !== "failed" && status !== "cancelled" && outcome?.templates.warnings) || [];
  if (warnings.length === 0) return nothing;
  return notice(
    "warning",
    warnings.slice(0, MOST_WARNINGS).map((text) => html`<span class="line">${messageView(text)}</span>`),
    html`<button title=${t`Show the report`} @click=${() => openTab("report")}>${warningsText(warnings.length)}</button>`,
    state.tab === "report" ? "beside-report" : "",
  );
}

export function mergeNotice() {
  const offer = mergeOffer(state.items);
  if (!offer) return nothing;
  const { character, clips, alsoCharacters } = offer;
  const keepBoth = () => combine([character, ...clips], { mergeClips: "no" });
  return notice(
    "merge",
    rich`The animation in ${someOf(clips.map(({ model }) => baseName(model.name)))} can go on ${someOf([baseName(character.model.name)])}.`,
    html`<button class="primary" @click=${() => mergeClips(character, clips)}>
        ${clips.length === 1 ? t`Merge 1 clip file` : t`Merge ${clips.length} clip files`}
      </button>
      ${alsoCharacters ? html`<button title=${t`One scene, in which each keeps its own mesh`} @click=${keepBoth}>${t`Keep each character`}</button>` : nothing}
      ${iconButton("close", t`Keep the files apart`, () => keepApart(clips))}`,
  );
}
