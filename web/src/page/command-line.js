import { formatOf, pick, SPECS } from "./options.js";
import { baseName } from "./text.js";

/** @import { Options } from "../api.js" */
/** @import { Request } from "./state.js" */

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
function flagsFor(options) {
  const chosen = pick(SPECS, options);
  return SPECS.flatMap(({ name, flag }) => {
    const value = chosen[name];
    if (value === undefined) return [];
    if (value === true) return [`--${flag}`];
    if (Array.isArray(value)) return value.flatMap((entry) => [`--${flag}`, entry]);
    if (typeof value === "object") return Object.entries(value).flatMap((pair) => [`--${flag}`, pair.join("=")]);
    return [`--${flag}`, String(value)];
  });
}

/**
 * The command that gives the same bytes as a request.
 * @param {Request} request
 * @param {string[]} sideInputs
 * @param {Shell} shell
 */
export function commandLine({ model, options }, sideInputs, shell) {
  const inputs = [...model.sources, ...sideInputs];
  const name = baseName(model.name) + formatOf(options).extensions[0];
  // The command never overwrites an input, and an output's name can be in its bytes.
  const output = inputs.some((path) => path.toLowerCase() === name.toLowerCase()) ? `converted/${name}` : name;
  /** @param {string} path */
  const unlikeFlag = (path) => (path.startsWith("-") ? `./${path}` : path);
  // -o FILE combines by itself.
  const words = ["meshferry", ...inputs.map(unlikeFlag), ...flagsFor({ ...options, combine: false }), "-o", unlikeFlag(output)];
  return words.map((word) => (PLAIN_WORD.test(word) ? word : QUOTES[shell](word))).join(" ");
}
