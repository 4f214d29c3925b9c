import { html, nothing } from "lit-html";
import { appliesTo, MODEL_SPECS, pick } from "../page/options.js";
import { redraw } from "../page/redraw.js";
import { saveSettings } from "../page/settings.js";
import { formatCount } from "../page/text.js";
import { changeOptions, workbench } from "../page/workbench.js";
import { commandView } from "./command.js";
import { fieldView } from "./fields.js";

/** @import { Item } from "../page/item.js" */
/** @import { Spec } from "../page/options.js" */

/**
 * An item's values for some options, with `undefined` for each default, so that they replace another item's.
 * @param {Item} item
 * @param {Spec[]} specs
 */
export const valuesOf = (item, specs) => Object.fromEntries(specs.map(({ name }) => [name, item.options[name]]));

/** @param {Item} item */
export function optionsView(item) {
  const { items } = workbench;
  // A capture's own options are in its mapping panel. An option that is set shows even where it does not apply.
  const inMapping = (/** @type {Spec} */ spec) => spec.inputs?.includes("csv") && item.isCapture;
  const specs = MODEL_SPECS.filter((spec) => !inMapping(spec) && (appliesTo(spec, item.known) || spec.name in item.options));
  const unchanged = Object.keys(item.options).length === 0;
  const reset = () => {
    item.options = {};
    void item.convert(true);
  };
  const remember = () => {
    saveSettings({ remembered: pick(MODEL_SPECS, item.options) });
    redraw();
  };
  const applyToAll = () =>
    changeOptions(
      items.filter((other) => other !== item),
      valuesOf(item, specs),
    );
  return html`<section>
      ${specs.map((spec) => fieldView(item, spec))}
      <div class="buttons">
        ${items.length > 1 ? html`<button @click=${applyToAll}>Apply to all ${formatCount(items.length)} models</button>` : nothing}
        <button ?disabled=${unchanged} title="Start new models with these options, on later visits too" @click=${remember}>Remember</button>
        <button class="quiet" ?disabled=${unchanged} @click=${reset}>Reset</button>
      </div>
    </section>
    ${commandView(item)}`;
}
