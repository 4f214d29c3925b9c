import { html, nothing } from "lit-html";
import { offline, switchToUpdate } from "../page/offline.js";
import { picker } from "../page/pickers.js";
import { redraw } from "../page/redraw.js";
import { saveSettings, settings, THEMES } from "../page/settings.js";
import { clear, workbench } from "../page/workbench.js";
import { icon } from "./icons.js";
import { modelListView } from "./model-list.js";
import { panelsView } from "./panels.js";
import { stageView } from "./stage.js";
import { welcomeView } from "./welcome.js";
import { iconButton } from "./widgets.js";

export function appView() {
  const { items, selected } = workbench;
  return html`${headerView()}
    ${
      selected
        ? html`<main class="workbench ${items.length > 1 ? "with-list" : ""}">
          ${stageView(selected)} ${items.length > 1 ? modelListView() : nothing} ${panelsView(selected)}
        </main>`
        : welcomeView()
    }
    <div class="drop-cover" aria-hidden="true"><p>Drop models, textures, folders or zips</p></div>`;
}

function headerView() {
  const nextTheme = () => {
    saveSettings({ theme: THEMES[(THEMES.indexOf(settings.theme) + 1) % THEMES.length] });
    redraw();
  };
  return html`<header>
    <h1><img src="icon.svg" alt="" width="26" height="26" /><span>meshferry</span></h1>
    ${offline.update ? html`<button @click=${switchToUpdate} title="Reloads the page">Update to the new version</button>` : nothing}
    ${
      workbench.selected
        ? html`<button @click=${() => picker("files").click()}>${icon("add")}<span class="wide-only">Add files</span></button>
          <button @click=${() => picker("folder").click()}>${icon("folder")}<span class="wide-only">Add folder</span></button>
          <button class="quiet" @click=${clear}>Clear</button>`
        : nothing
    }
    ${iconButton(settings.theme, `Theme: ${settings.theme}`, nextTheme)}
  </header>`;
}
