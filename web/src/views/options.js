import { html, nothing } from "lit-html";
import { t, translate } from "../locales/translate.js";
import { changeOptions, remember } from "../page/actions/options.js";
import { valuesOf } from "../page/item.js";
import { pick, PORTABLE_SPECS } from "../page/options.js";
import { specsIn } from "../page/places.js";
import { state } from "../page/store.js";
import { commandView } from "./command.js";
import { fieldView } from "./fields.js";
import { section } from "./widgets.js";

/** @import { Item } from "../page/state.js" */

/** @param {Item} item */
export function optionsView(item) {
  const { items, refusal } = state;
  const specs = specsIn("options", item, state);
  // The corrections are what most people come for.
  const groups = [...Map.groupBy(specs, ({ group }) => group)].sort(([, a], [, b]) => Number(hasScale(b)) - Number(hasScale(a)));
  const portable = specs.filter((spec) => PORTABLE_SPECS.includes(spec));
  const applyToAll = () =>
    changeOptions(
      items.filter((other) => other !== item),
      valuesOf(item, portable),
    );
  const reset = () => changeOptions([item], Object.fromEntries(specs.map(({ name }) => [name, undefined])));
  const isDefault = !refusal && !specs.some(({ name }) => name in item.options);
  return html`${groups.map(([group, members]) =>
    section(
      translate(group),
      members.map((spec) => fieldView(item, spec)),
    ),
  )}
    <section class="option-actions">
      <div class="buttons">
        ${items.length > 1 ? html`<button @click=${applyToAll}>${t`Apply to all ${items.length} models`}</button>` : nothing}
        <button ?disabled=${Object.keys(pick(PORTABLE_SPECS, item.options)).length === 0} title=${t`Start new models with these options, on later visits too`} @click=${() => remember(item)}>
          ${t`Remember`}
        </button>
        <button class="quiet" ?disabled=${isDefault} title=${t`Resets the options of this panel only`} @click=${reset}>${t`Reset`}</button>
      </div>
    </section>
    ${commandView(item)}`;
}

/** @param {{ name: string }[]} specs */
const hasScale = (specs) => specs.some(({ name }) => name === "scale");
