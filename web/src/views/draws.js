// The draws of a RenderDoc frame, to tick.

import { html, nothing } from "lit-html";
import { t } from "../locales/translate.js";
import { changeOptions } from "../page/actions/options.js";
import { knownReport } from "../page/item.js";
import { specsIn } from "../page/places.js";
import { state } from "../page/store.js";
import { trianglesText } from "./amounts.js";
import { fieldView } from "./fields.js";
import { checkbox, pagedList, section } from "./widgets.js";

/** @import { Draw } from "../api.js" */
/** @import { Item } from "../page/state.js" */

/** @param {Item} item */
export function drawsView(item) {
  const fields = specsIn("scene", item, state).map((spec) => fieldView(item, spec));
  if (fields.length === 0) return nothing;
  const draws = knownReport(item).sources.flatMap((source) => source.draws ?? []);
  // Ticks may come faster than conversions.
  const listed = /^[\d,]+$/.test(item.options.draws ?? "") ? item.options.draws?.split(",").map(Number) : undefined;
  const taken = new Set(listed ?? draws.filter((draw) => draw.taken).map(({ event }) => event));
  /** @type {Record<string, string>} */
  const kinds = {
    depth: t`depth pre-pass`,
    shadow: t`shadow pass`,
    repeat: t`repeated`,
    screen: t`full-screen or interface`,
    sky: t`sky`,
    view: t`another camera`,
    empty: t`empty`,
    failed: t`not saved`,
  };

  /** @param {Draw} draw */
  const drawView = ({ event, name, triangles, kind }) => {
    const checked = taken.has(event);
    const set = () =>
      changeOptions([item], {
        draws: [...taken, event]
          .filter((other) => other !== event || !checked)
          .sort((a, b) => a - b)
          .join(),
      });
    // No number at all would mean the default again.
    const disabled = kind === "empty" || kind === "failed" || (checked && taken.size === 1);
    return html`<label class="draw">
      ${checkbox({ label: t`Draw ${String(event)}`, checked, disabled, set })}<b>${event}</b><span title=${name}>${name}</span>
      ${kind in kinds ? html`<span class="tag">${kinds[kind]}</span>` : nothing}<small>${trianglesText(triangles)}</small>
    </label>`;
  };
  return section(t`Draws`, html`${fields}${pagedList("draws", draws, drawView, "rows draws")}`, draws.length || undefined);
}
