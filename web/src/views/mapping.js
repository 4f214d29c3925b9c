import { html, nothing } from "lit-html";
import { t, translate } from "../locales/translate.js";
import { giveRole, setRoles, shareMapping } from "../page/actions/options.js";
import { headerOf, roleOf } from "../page/columns.js";
import { knownOutcome, knownReport, valuesOf } from "../page/item.js";
import { specOf } from "../page/options.js";
import { specsIn } from "../page/places.js";
import { state } from "../page/store.js";
import { baseName, spelledOut } from "../page/text.js";
import { commandView } from "./command.js";
import { fieldView } from "./fields.js";
import { messageView } from "./messages.js";
import { slotsView } from "./slots.js";
import { dropDown, section } from "./widgets.js";

/** @import { Attribute } from "../api.js" */
/** @import { Text } from "../engine/text.js" */
/** @import { Item } from "../page/state.js" */

const ROLES = specOf("column")?.keys ?? [];

/**
 * Says what became of a capture's columns, and lets the user correct it.
 * @param {Item} item
 */
export function mappingView(item) {
  const header = headerOf(item.captures);
  const alike = state.items.filter((other) => header && other !== item && headerOf(other.captures) === header);
  const { sources, counts } = knownReport(item);
  const reasons = knownOutcome(item)?.templates.reasons ?? [];
  // The option gives roles by name, so in a model of many draws each header is shown once.
  const byHeader = new Map(sources.map((source, index) => [headerOf([source]), { ...source, reasons: reasons[index] ?? [] }]));
  const captures = [...byHeader.values()].filter(({ attributes }) => attributes?.length);
  const settings = specsIn("mapping", item, state).filter(({ name }) => name !== "column");
  const share = alike.length === 1 ? t`Apply to 1 file with the same header` : t`Apply to ${alike.length} files with the same header`;

  return html`${captures.map(({ path, attributes = [], reasons }, index) =>
    section(
      captures.length > 1 ? baseName(path) : t`Attributes`,
      html`<ul class="rows" id=${index === 0 ? "option-column" : nothing} tabindex="-1">
        ${attributes.map((attribute, at) => attributeView(item, attribute, reasons[at]))}
      </ul>`,
    ),
  )}
  ${section(
    t`Draw`,
    html`${settings.map((spec) => fieldView(item, spec))}
      <div class="buttons">
        ${alike.length > 0 ? html`<button @click=${() => shareMapping(item, alike, valuesOf(item, settings))}>${share}</button>` : nothing}
        ${item.options.column ? html`<button @click=${() => setRoles([item], [])}>${t`Guess the roles again`}</button>` : nothing}
      </div>`,
  )}
  ${counts.materials > 1 ? nothing : section(t`Textures`, slotsView(item, 0))} ${commandView(item)}`;
}

/**
 * @param {Item} item
 * @param {Attribute} attribute
 * @param {Text | undefined} reason
 */
function attributeView(item, attribute, reason) {
  const { name, samples } = attribute;
  const role = roleOf(attribute, item.options.column ?? {});
  /** @type {[string, string][]} */
  const choices = [["", t`Unused`], ...ROLES.map((key) => /** @type {[string, string]} */ ([key, translate(spelledOut(key))]))];
  return html`<li class="attribute ${role ? "" : "unused"}">
    <b>${name}</b>
    ${dropDown({ label: t`Role of ${name}`, value: role, choices, choose: (chosen) => giveRole(item, name, chosen) })}
    <code>${samples.join("\n")}</code>
    <p>${messageView(reason)}</p>
  </li>`;
}
