// Reads the translations in src/locales/.

import { readFileSync } from "node:fs";
import { join } from "node:path";
import { LANGUAGES } from "../src/locales/translate.js";
import { filesIn } from "./files.js";
import { WEB } from "./go.js";

export const TRANSLATED = Object.keys(LANGUAGES).filter((language) => language !== "en");

/**
 * @param {string} language
 * @returns {[file: string, table: Record<string, string>][]}
 */
export function filesOf(language) {
  const folder = join(WEB, "src/locales", language);
  return filesIn(folder).map((file) => [file, JSON.parse(readFileSync(join(folder, file), "utf8"))]);
}

/**
 * All of a language's files as one table.
 * @param {string} language
 * @returns {Record<string, string>}
 */
export const tableOf = (language) => Object.assign({}, ...filesOf(language).map(([, table]) => table));
