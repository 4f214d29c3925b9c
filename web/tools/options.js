// Writes the options of core/options.go into build/: as data for the page's controls, and as types.

import { mkdirSync, writeFileSync } from "node:fs";
import { go, WEB } from "./go.js";

/** @import { Spec } from "../src/page/options.js" */

/** @param {string[]} words */
const union = (words) => words.map((word) => JSON.stringify(word)).join(" | ");

/** @param {Spec} spec */
function declaration({ name, flag, kind, help, choices = [], keys = [] }) {
  const types = {
    boolean: "boolean",
    number: "number",
    integer: "number",
    text: "string",
    list: "string[]",
    pairs: "Record<string, string>",
  };
  const type = kind === "choice" ? union(choices) : types[kind];
  const keyList = keys.length > 0 ? ` Keys: ${keys.join(", ")}.` : "";
  return `  /** ${help}.${keyList} As \`--${flag}\`. */\n  ${name}?: ${type};\n`;
}

const printed = go(["run", "./core/internal/optionspec/print"]);
mkdirSync(`${WEB}/build`, { recursive: true });
writeFileSync(`${WEB}/build/option-specs.json`, printed);
writeFileSync(`${WEB}/build/options.d.ts`, `export interface Options {\n${JSON.parse(printed).options.map(declaration).join("")}}\n`);
