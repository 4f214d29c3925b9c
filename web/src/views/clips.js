// The clips of a model, and how those of other files meet its skeleton.

import { html, nothing } from "lit-html";
import { t } from "../locales/translate.js";
import { changeOptions, refuse, setPair } from "../page/actions/options.js";
import { optionOf, rowsOf, split } from "../page/clip-list.js";
import { withoutNamespace } from "../page/merge-offer.js";
import { animationOf, specsIn } from "../page/places.js";
import { state } from "../page/store.js";
import { parseNumber } from "../page/text.js";
import { fieldView, refusalView } from "./fields.js";
import { checkbox, disclosure, dropDown, iconButton, pagedList, section, textField } from "./widgets.js";

/** @import { Details } from "../engine/protocol.js" */
/** @import { Row } from "../page/clip-list.js" */
/** @import { Item } from "../page/state.js" */

/** @param {Item} item */
export function clipsView(item) {
  const { clips = [], bones } = animationOf(item);
  const rows = rowsOf(clips, item.options.clip);
  const fields = specsIn("clips", item, state).filter(({ name }) => name !== "clip" && (name !== "bone" || !bones));
  const restore = html`<div class="buttons"><button @click=${() => changeOptions([item], { clip: undefined })}>${t`Restore the clips`}</button></div>`;
  return html`${section(
    t`Clips`,
    html`<div id="option-clip" tabindex="-1">${pagedList("clip rows", rows, (row) => clipView(item, rows, row))}</div>
      ${refusalView("clip", () => t`A clip needs a name of its own, and times in seconds that lie within it, the start first.`)}
      ${item.options.clip ? restore : nothing}`,
    rows.filter(({ kept }) => kept).length,
  )}
  <section>${fields.map((spec) => fieldView(item, spec))}</section>
  ${bones ? bonesView(item, bones) : nothing}`;
}

/**
 * @param {Item} item
 * @param {Row[]} rows
 * @param {Row} row
 */
function clipView(item, rows, row) {
  const { source, kept, name } = row;
  const seconds = Number(source.seconds.toFixed(3));
  /** @param {Row[]} changed */
  const set = (changed) => changeOptions([item], { clip: optionOf(changed) });
  /** @param {Partial<Row>} changes */
  const edit = (changes) => set(rows.map((other) => (other === row ? { ...row, ...changes } : other)));
  /** @param {string} typed */
  const rename = (typed) => {
    const wanted = typed || source.name;
    if (typed.includes("=") || rows.some((other) => other !== row && other.kept && other.name === wanted))
      return void refuse("clip", typed);
    edit({ name: wanted });
    return wanted;
  };
  /** @type {(end: "from" | "to", label: string, placeholder: number) => unknown} */
  const timeField = (end, label, placeholder) => {
    /** @param {string} typed */
    const take = (typed) => {
      // A colon would be read as a ratio, and is meant as minutes.
      const time = typed === "" ? undefined : typed.includes(":") ? NaN : parseNumber(typed);
      const { from = 0, to = seconds } = /** @type {Row} */ ({ ...row, [end]: time });
      if (time !== undefined && !(from >= 0 && from < to && to <= seconds)) return void refuse("clip", typed);
      edit({ [end]: time });
      return String(time ?? "");
    };
    return textField({ label, value: String(row[end] ?? ""), placeholder: String(placeholder), disabled: !kept, take });
  };
  // The option cannot say "no clip at all".
  const isLast = kept && rows.filter((other) => other.kept).length === 1;
  return html`<div class="clip">
    ${checkbox({ label: t`Keep ${name}`, checked: kept, disabled: isLast, set: (kept) => edit({ kept }) })}
    ${textField({ label: t`Name of ${name}`, value: name, disabled: !kept, take: rename })}
    ${timeField("from", t`Start of ${name}, in seconds`, 0)} ${timeField("to", t`End of ${name}, in seconds`, seconds)}
    ${kept && seconds > 0 ? iconButton("split", t`Split ${name} in two`, () => set(split(rows, row))) : nothing}
  </div>`;
}

/**
 * @param {Item} item
 * @param {NonNullable<NonNullable<Details["animation"]>["bones"]>} bones
 */
function bonesView(item, { targets, map }) {
  const chosen = new Map(Object.entries(item.options.bone ?? {}));
  /** @type {[string, string][]} */
  const choices = targets.map((name) => [name, name]);
  /** @param {{ source: string, target: string }} pair */
  const pairView = ({ source, target }) => {
    const value = chosen.get(source) ?? "";
    const guessed = value ? t`Auto` : t`Auto (${withoutNamespace(target) || t`None`})`;
    return html`<div class="bone ${value ? "changed" : ""} ${target ? "" : "unused"}">
      <span>${source}</span>
      ${dropDown({ label: t`Bone that ${source} drives`, value, choices: [["", guessed], ["none", t`None`], ...choices], choose: (bone) => setPair(item, "bone", source, bone) })}
    </div>`;
  };
  const summary = t`${map.filter(({ target }) => target).length} of ${map.length} bones of the clips drive a bone of the character`;
  const isOpen = item.status === "failed" || state.revealed === "bone" || chosen.size > 0;
  const reset = html`<div class="buttons"><button @click=${() => changeOptions([item], { bone: undefined })}>${t`Match the bones again`}</button></div>`;
  return section(
    t`Bones`,
    html`<div id="option-bone" tabindex="-1">${disclosure("bones", summary, () => pagedList("bone pairs", map, pairView), isOpen)}</div>
      ${chosen.size > 0 ? reset : nothing}`,
  );
}
