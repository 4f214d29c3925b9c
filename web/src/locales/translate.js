// English text is its own key. A language is one table, which the build makes of the files in its folder.

import { filled, keyOf } from "../engine/text.js";

/** Each language by its own name. */
export const LANGUAGES = { en: "English", "zh-CN": "简体中文" };

/** @typedef {keyof typeof LANGUAGES} Language */

/** @type {Map<string, string>} */
let table = new Map();

const whole = new Intl.NumberFormat("en");

/**
 * The first of the browser's languages that the page speaks.
 * @param {readonly string[]} tags
 * @returns {Language}
 */
export const languageAmong = (tags) => (tags.find((tag) => /^(en|zh)\b/i.test(tag))?.match(/^zh/i) ? "zh-CN" : "en");

/**
 * @param {Language} language
 * @returns {Promise<() => void>} what puts the language in force
 */
export async function loadLanguage(language) {
  const entries = language === "en" ? {} : await (await fetch(`locales/${language}.json`)).json();
  return () => (table = new Map(Object.entries(entries)));
}

/**
 * For text that comes from the core's tables. The page's own goes through a tag, where the tests find it.
 * @param {string} english
 */
export const translate = (english) => table.get(english) ?? english;

/**
 * A tag for a sentence with markup among its arguments.
 * @param {TemplateStringsArray} literals
 * @param {unknown[]} values
 */
export function rich(literals, ...values) {
  const args = values.map((value) => (typeof value === "number" ? whole.format(value) : value));
  return filled(translate(keyOf(literals)), args);
}

/**
 * A tag for plain text.
 * @param {TemplateStringsArray} literals
 * @param {(string | number)[]} values
 */
export const t = (literals, ...values) => rich(literals, ...values).join("");
