import { html, nothing } from "lit-html";
import { LANGUAGES, t } from "../locales/translate.js";
import { askBefore, chooseLanguage, saveSettings } from "../page/actions/interface.js";
import { clear } from "../page/actions/list.js";
import { switchToUpdate } from "../page/actions/offline.js";
import { picker } from "../page/pickers.js";
import { THEMES } from "../page/settings.js";
import { state } from "../page/store.js";
import { icon } from "./icons.js";
import { modelListView } from "./model-list.js";
import { panelsView } from "./panels.js";
import { stageView } from "./stage.js";
import { welcomeView } from "./welcome.js";
import { iconButton } from "./widgets.js";

export function appView() {
  const { items, selected, dragging } = state;
  return html`${headerView()}
    ${
      selected
        ? html`<main class="workbench ${items.length > 1 ? "with-list" : ""}">
          ${stageView(selected)} ${items.length > 1 ? modelListView() : nothing} ${panelsView(selected)}
        </main>`
        : welcomeView()
    }
    ${confirmationView()}
    <div class="drop-cover ${dragging ? "shown" : ""}" aria-hidden="true"><p>${t`Drop models, textures, folders or zips`}</p></div>`;
}

function headerView() {
  const { selected, offline, settings, language } = state;
  const themes = { system: t`Theme: system`, light: t`Theme: light`, dark: t`Theme: dark` };
  const nextTheme = () => saveSettings({ theme: THEMES[(THEMES.indexOf(settings.theme) + 1) % THEMES.length] });
  const other = language === "en" ? "zh-CN" : "en";
  const update = () => (selected ? askBefore("update") : switchToUpdate());
  return html`<header>
    <h1><img src="icon.svg" alt="" width="26" height="26" /><span class=${selected ? "roomy-only" : ""}>meshferry</span></h1>
    ${offline.update ? html`<button @click=${update} title=${t`Reloads the page`}>${t`Update to the new version`}</button>` : nothing}
    ${
      selected
        ? html`<button @click=${() => picker("files").click()}>${icon("add")}<span class="wide-only">${t`Add files`}</span></button>
          <button @click=${() => picker("folder").click()}>${icon("folder")}<span class="wide-only">${t`Add folder`}</span></button>
          <button id="clear" class="quiet" @click=${() => askBefore("clear")}>${t`Clear`}</button>`
        : nothing
    }
    <button class="quiet" lang=${other} @click=${() => chooseLanguage(other)}>
      ${icon("language")}<span class=${selected ? "wide-only" : ""}>${LANGUAGES[other]}</span>
    </button>
    ${iconButton(settings.theme, themes[settings.theme], nextTheme)}
  </header>`;
}

function confirmationView() {
  const { confirming, items } = state;
  if (!confirming) return nothing;
  const { question, label, act } = {
    clear: { question: t`Clear the list?`, label: t`Clear the list`, act: clear },
    update: { question: t`Update now? That empties the list.`, label: t`Update and reload`, act: switchToUpdate },
  }[confirming];
  const keep = () => askBefore(undefined);
  return html`<dialog role="alertdialog" aria-labelledby="question" @close=${keep}>
    <h2 id="question">${question}</h2>
    <p>${items.length === 1 ? t`The model and its corrections are not stored anywhere.` : t`The ${items.length} models and their corrections are not stored anywhere.`}</p>
    <div class="buttons"><button @click=${keep}>${t`Keep the list`}</button><button class="primary" @click=${act}>${label}</button></div>
  </dialog>`;
}
