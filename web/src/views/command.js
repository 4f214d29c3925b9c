import { html, nothing } from "lit-html";
import { commandLine, SHELLS } from "../page/command-line.js";
import { redraw } from "../page/redraw.js";
import { settings } from "../page/settings.js";
import { baseName } from "../page/text.js";
import { showProblem } from "../page/workbench.js";
import { dropDown, section } from "./widgets.js";

/** @import { Shell } from "../page/command-line.js" */
/** @import { Item } from "../page/item.js" */

/** @type {Shell} */
let shell = navigator.userAgent.includes("Windows") ? "PowerShell" : "sh";
let copied = "";

/** @param {Item} item */
export function commandView({ model, batch, options }) {
  const { format = "glb" } = settings.output;
  const output = `${baseName(model.name)}.${format.split("-")[0]}`;
  // The command takes a whole zip, but not one model in it.
  const sources = model.sources.map((path) => (batch.files.has(path) ? path : path.replace(/\.zip\//gi, "/")));
  const zipped = model.sources.some((path) => !batch.files.has(path));
  // The command never overwrites an input.
  const clashes = sources.some((path) => path.toLowerCase() === output.toLowerCase());
  const command = commandLine(sources, { ...options, ...settings.output }, clashes ? `converted-${output}` : output, shell);

  /** @param {string} name */
  const choose = (name) => {
    shell = /** @type {Shell} */ (name);
    redraw();
  };
  const copy = async () => {
    try {
      await navigator.clipboard.writeText(command);
      copied = command;
      redraw();
    } catch {
      showProblem("The browser does not let this page copy text. Select the command and copy it yourself.");
    }
  };
  return section(
    "Command line",
    html`<code class="command">${command}</code>
      ${zipped ? html`<p class="facts">Unpack the zip into a folder of its name first.</p>` : nothing}
      <div class="buttons">
        ${dropDown({ label: "Shell", value: shell, choices: SHELLS.map((name) => [name, name]), choose })}
        <button @click=${copy}>${copied === command ? "Copied" : "Copy"}</button>
      </div>`,
  );
}
