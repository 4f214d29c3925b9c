// The kind of output, and the buttons that save it.

import { html, nothing } from "lit-html";
import { t, translate } from "../locales/translate.js";
import { changeOutput } from "../page/actions/conversions.js";
import { downloadAll, downloadOne } from "../page/actions/downloads.js";
import { canDownload, isBusy } from "../page/item.js";
import { choiceName, OUTPUT_SPECS, suitsOutput } from "../page/options.js";
import { state } from "../page/store.js";
import { icon } from "./icons.js";
import { settingName } from "./messages.js";
import { checkbox, dropDown, once } from "./widgets.js";

/** @import { Spec } from "../page/options.js" */
/** @import { Item } from "../page/state.js" */

/** @param {Item} item */
export function outputView(item) {
  const { settings, revealed } = state;
  const specs = OUTPUT_SPECS.filter((spec) => suitsOutput(spec, settings.output) || spec.name === revealed);
  return html`<div class="output">
    <div class="buttons">${specs.map(controlView)}</div>
    <div class="buttons">${downloadButtons(item)}</div>
  </div>`;
}

/** @param {Spec} spec */
function controlView(spec) {
  const { name, kind, choices = [] } = spec;
  const [id, label, value] = [`option-${name}`, translate(spec.label), state.settings.output[name]];
  /** @param {unknown} chosen */
  const set = (chosen) => changeOutput({ [name]: chosen });
  if (kind === "boolean")
    return html`<label class="switch" title=${translate(spec.help)}>${checkbox({ id, checked: Boolean(value), set })}${label}</label>`;
  /** @param {string} choice */
  const shown = (choice) => (name === "format" ? translate(choiceName(spec, choice)) : settingName(spec, choice));
  return dropDown({
    id,
    label,
    value: String(value ?? choices[0]),
    choices: choices.map((choice) => [choice, shown(choice)]),
    choose: set,
  });
}

/** @param {Item} item */
function downloadButtons(item) {
  const { items, saving } = state;
  const isZip = (item.outcome?.result.outputs.length ?? 0) > 1;
  const one = html`<button class="primary" ?disabled=${!canDownload(item)} @click=${once(() => downloadOne(item))}>
    ${icon(saving.has(item) ? "converting" : "download")}${isZip ? t`Download zip` : t`Download`}
  </button>`;
  if (items.length === 1) return one;

  const ready = items.filter(canDownload).length;
  const canSave = ready > 0 && !items.some((each) => isBusy(each) && !each.outcome);
  const isPart = items.some(({ status }) => status === "cancelled");
  return html`${one}
    <button ?disabled=${!canSave} @click=${once(downloadAll)}>
      ${saving.has("all") ? icon("converting") : nothing}${isPart ? t`Download ${ready} of ${items.length}` : t`Download all`}
    </button>`;
}
