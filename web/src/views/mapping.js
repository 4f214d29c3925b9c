import { html, nothing } from "lit-html";
import { headerOf, roleOf, withRole } from "../page/columns.js";
import { SPECS, specOf } from "../page/options.js";
import { baseName, counted, spelledOut } from "../page/text.js";
import { changeOptions, workbench } from "../page/workbench.js";
import { commandView } from "./command.js";
import { fieldView } from "./fields.js";
import { valuesOf } from "./options.js";
import { slotsView } from "./slots.js";
import { dropDown, section } from "./widgets.js";

/** @import { Attribute } from "../api.js" */
/** @import { Item } from "../page/item.js" */

const CAPTURE_SPECS = SPECS.filter((spec) => spec.inputs?.includes("csv") || spec.name === "flipV");

/** @type {[string, string][]} */
const ROLES = ["", ...(specOf("column")?.keys ?? [])].map((role) => [
  role,
  spelledOut(role || "unused")
    .replace("Uv", "UV")
    .replace(/\d/, " $&"),
]);

/**
 * Says what became of a capture's columns, and lets the user correct it.
 * @param {Item} item
 */
export function mappingView(item) {
  const header = headerOf(item.captures);
  const alike = workbench.items.filter((other) => header && other !== item && headerOf(other.captures) === header);
  // The option gives roles by name, so in a model of many draws each header is shown once.
  const captures = [...new Map(item.captures.map((capture) => [headerOf([capture]), capture])).values()];
  const settings = CAPTURE_SPECS.filter((spec) => spec.kind !== "pairs");

  return html`${captures.map(({ path, attributes = [] }) =>
    section(
      captures.length > 1 ? baseName(path) : "Attributes",
      html`<ul class="rows">
        ${attributes.map((attribute) => attributeView(item, attribute))}
      </ul>`,
    ),
  )}
  ${section(
    "Draw",
    html`${settings.map((spec) => fieldView(item, spec))}
      <div class="buttons">
        ${
          alike.length > 0
            ? html`<button @click=${() => changeOptions(alike, valuesOf(item, CAPTURE_SPECS))}>Apply to ${counted(alike.length, "file")} with the same header</button>`
            : nothing
        }
        ${item.options.column ? html`<button @click=${() => changeOptions([item], { column: undefined })}>Guess the roles again</button>` : nothing}
      </div>`,
  )}
  ${item.known.counts.materials > 1 ? nothing : section("Textures", slotsView(item, 0))} ${commandView(item)}`;
}

/**
 * @param {Item} item
 * @param {Attribute} attribute
 */
function attributeView(item, attribute) {
  const columns = item.options.column ?? {};
  const role = roleOf(attribute, columns);
  /** @param {string} chosen */
  const choose = (chosen) => changeOptions([item], { column: withRole(columns, attribute, chosen) });
  return html`<li class="attribute ${role ? "" : "unused"}">
    <b>${attribute.name}</b>
    ${dropDown({ label: `Role of ${attribute.name}`, value: role, choices: ROLES, choose })}
    <code>${attribute.samples.join("\n")}</code>
    <p>${attribute.reason}</p>
  </li>`;
}
