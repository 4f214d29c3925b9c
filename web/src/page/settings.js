import { LANGUAGES } from "../locales/translate.js";
import { accepts, OUTPUT_SPECS, pick, PORTABLE_SPECS } from "./options.js";

/** @import { Options } from "../api.js" */
/** @import { Language } from "../locales/translate.js" */
/** @import { Spec } from "./options.js" */

const KEY = "meshferry.settings";
const VERSION = 1;

export const THEMES = /** @type {const} */ (["system", "light", "dark"]);
const BACKGROUNDS = /** @type {const} */ (["theme", "light", "dark"]);

/**
 * What outlasts a visit. Nothing here changes a conversion unseen: `output` stands beside the download
 * button, and `remembered` is saved on request only and shown wherever it is in force.
 * @typedef {object} Settings
 * @property {typeof THEMES[number]} theme
 * @property {typeof BACKGROUNDS[number]} background of the preview
 * @property {Language} [language] absent until the user has chosen one
 * @property {Options} output
 * @property {Options} remembered what each new model starts with
 */

/**
 * Reads stored settings. Whatever is absent or not valid takes its default.
 * @param {string | null} text
 * @returns {Settings}
 */
export function parseSettings(text) {
  const parsed = attempt(() => JSON.parse(text ?? ""));
  const stored = parsed?.version === VERSION ? parsed : {};
  /** @type {(specs: Spec[], options: any) => Options} */
  const valid = (specs, options) =>
    pick(
      specs.filter((spec) => accepts(spec, options?.[spec.name])),
      options,
    );
  return {
    theme: THEMES.find((theme) => theme === stored.theme) ?? "system",
    background: BACKGROUNDS.find((background) => background === stored.background) ?? "theme",
    ...(Object.hasOwn(LANGUAGES, stored.language) && { language: stored.language }),
    output: valid(OUTPUT_SPECS, stored.output),
    remembered: valid(PORTABLE_SPECS, stored.remembered),
  };
}

export const loadSettings = () => parseSettings(attempt(() => localStorage.getItem(KEY)) ?? null);

/** @param {Partial<Settings>} changes */
export function storeSettings(changes) {
  attempt(() => {
    // Only the changes go on top of what is stored, which another tab may have written since.
    const stored = parseSettings(localStorage.getItem(KEY));
    localStorage.setItem(KEY, JSON.stringify({ version: VERSION, ...stored, ...changes }));
  });
}

/**
 * Storage may be blocked, full or damaged, and the page works without it.
 * @template T
 * @param {() => T} action
 */
function attempt(action) {
  try {
    return action();
  } catch {
    return undefined;
  }
}
