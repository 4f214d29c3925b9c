import { html, nothing } from "lit-html";
import { rich, t } from "../locales/translate.js";
import { chooseShell, copyCommand } from "../page/actions/interface.js";
import { commandLine, SHELLS } from "../page/command-line.js";
import { knownReport } from "../page/item.js";
import { requestOf, sideInputs } from "../page/request.js";
import { state } from "../page/store.js";
import { someOf } from "./messages.js";
import { dropDown, section } from "./widgets.js";

/** @import { Shell } from "../page/command-line.js" */
/** @import { Item } from "../page/state.js" */

/** @param {Item} item */
export function commandView(item) {
  const { shell, copiedCommand, settings } = state;
  const request = requestOf(item, settings.output);
  const command = commandLine(request, sideInputs(item, knownReport(item)), shell);
  const setAside = [...request.chosen].filter(([path, file]) => path !== file.name).map(([path]) => path);
  const isMoved = item.parts.length > 0 && item.parts[0].model.sources[0] !== item.model.sources[0];
  return section(
    t`Command line`,
    html`<code class="command">${command}</code>
      <p class="facts">
        ${isMoved ? t`Put the files of each model in a folder of its own first, as the command names them.` : t`Run it in the folder that the files were taken from.`}
        ${setAside.length > 0 ? rich`An image that you picked has the name of another file, so copy it to ${someOf(setAside)}.` : nothing}
      </p>
      <div class="buttons">
        ${dropDown({ label: t`Shell`, value: shell, choices: SHELLS.map((name) => [name, name]), choose: (name) => chooseShell(/** @type {Shell} */ (name)) })}
        <button @click=${() => copyCommand(command)}>${copiedCommand === command ? t`Copied` : t`Copy`}</button>
      </div>`,
  );
}
