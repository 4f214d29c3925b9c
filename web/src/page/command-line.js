import { pick, SPECS } from "./options.js";

/** @import { Options } from "../api.js" */

/** @typedef {keyof typeof QUOTES} Shell */

const QUOTES = {
  /** @param {string} word */
  sh: (word) => `'${word.replaceAll("'", "'\\''")}'`,
  // PowerShell takes the typographic single quotes for quotes too.
  /** @param {string} word */
  PowerShell: (word) => `'${word.replace(/['‘’‚‛]/g, "$&$&")}'`,
};

export const SHELLS = /** @type {Shell[]} */ (Object.keys(QUOTES));

const PLAIN_WORD = /^[\w./-][\w./=:-]*$/;

/**
 * The flags that stand for some options, word by word.
 * @param {Options} options
 */
export function flagsFor(options) {
  const chosen = pick(SPECS, options);
  return SPECS.flatMap(({ name, flag }) => {
    const value = chosen[name];
    if (value === undefined) return [];
    if (value === true) return [`--${flag}`];
    if (typeof value === "object") return Object.entries(value).flatMap((pair) => [`--${flag}`, pair.join("=")]);
    return [`--${flag}`, String(value)];
  });
}

/**
 * The command that makes one model of some files.
 * @param {string[]} sources
 * @param {Options} options
 * @param {string} output
 * @param {Shell} shell
 */
export function commandLine(sources, options, output, shell) {
  /** @param {string} path */
  const unlikeFlag = (path) => (path.startsWith("-") ? `./${path}` : path);
  const words = ["meshferry", ...sources.map(unlikeFlag), ...flagsFor(options), "-o", unlikeFlag(output)];
  return words.map((word) => (PLAIN_WORD.test(word) ? word : QUOTES[shell](word))).join(" ");
}
