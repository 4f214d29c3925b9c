// The actions that change how the page looks, and no conversion.

import { say } from "../../engine/text.js";
import { loadLanguage } from "../../locales/translate.js";
import { storeSettings } from "../settings.js";
import { state, update } from "../store.js";

/** @import { Language } from "../../locales/translate.js" */
/** @import { Shell } from "../command-line.js" */
/** @import { Settings } from "../settings.js" */
/** @import { Item, State, Tab } from "../state.js" */

/** @param {Partial<Settings>} changes */
export function saveSettings(changes) {
  update({ settings: { ...state.settings, ...changes } });
  storeSettings(changes);
}

/** @type {Language | undefined} */
let wanted;

/** @param {Language} language */
export async function speak(language) {
  wanted = language;
  try {
    const use = await loadLanguage(language);
    if (wanted !== language) return;
    use();
    update({ language });
  } catch {
    update({ language: state.language ?? "en", problem: say`The translation could not be loaded. Choose the language again to retry.` });
  }
}

/** @param {Language} language */
export function chooseLanguage(language) {
  saveSettings({ language });
  return speak(language);
}

/** @param {Tab} tab */
export const openTab = (tab) => update({ tab, focus: `#tab-${tab}` });

/**
 * @param {string} option
 * @param {Tab} [tab] the one that its control is in, if any
 */
export const reveal = (option, tab = state.tab) => update({ tab, revealed: option, focus: `#option-${option}` });

export const focusGiven = () => update({ focus: undefined });

/**
 * @param {Item} item
 * @param {string} key
 * @param {number} extent
 */
export const unfold = (item, key, extent) => update(() => item.unfolded.set(key, extent));

/** @param {State["confirming"]} confirming */
export const askBefore = (confirming) => update({ confirming });

/** @param {"problem" | "remark"} notice */
export const dismiss = (notice) => update({ [notice]: undefined });

/** @param {boolean} dragging */
export const setDragging = (dragging) => dragging === state.dragging || update({ dragging });

/** @param {Shell} shell */
export const chooseShell = (shell) => update({ shell });

/** @param {string} command */
export async function copyCommand(command) {
  try {
    await navigator.clipboard.writeText(command);
    update({ copiedCommand: command });
  } catch {
    update({ problem: say`The browser does not let this page copy text. Select the command and copy it yourself.` });
  }
}
