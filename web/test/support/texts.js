// Every English text that a translation must cover.

import { readFileSync } from "node:fs";
import { join } from "node:path";
import { Linter } from "eslint";
import { keyOf } from "../../src/engine/text.js";
import { choiceName, INPUT_FORMATS, SPECS } from "../../src/page/options.js";
import { filesIn } from "../../tools/files.js";
import { go, WEB } from "../../tools/go.js";

/** The templates that the page's source has behind a translating tag. */
export function pageTexts() {
  const texts = new Set();
  const create = () => ({
    "TaggedTemplateExpression[tag.name=/^(t|rich|say)$/]": ({ quasi }) => texts.add(keyOf(quasi.quasis.map(({ value }) => value.cooked))),
  });
  const config = { plugins: { texts: { rules: { collect: { create } } } }, rules: { "texts/collect": "error" } };
  for (const file of filesIn(join(WEB, "src")).filter((path) => path.endsWith(".js"))) {
    const [fault] = new Linter().verify(readFileSync(join(WEB, "src", file), "utf8"), config).filter(({ fatal }) => fatal);
    if (fault) throw new Error(`${file}: ${fault.message}`);
  }
  return [...texts];
}

/** The labels, help and choices of the options, and the names of the formats. */
export function optionTexts() {
  const ofSpec = (spec) => [
    spec.group,
    spec.label,
    spec.help,
    ...[...(spec.choices ?? []), ...(spec.keys ?? [])].map((choice) => choiceName(spec, choice)),
  ];
  return [...new Set([...SPECS.flatMap(ofSpec), ...INPUT_FORMATS.map(({ label }) => label)])];
}

export const coreTexts = () => JSON.parse(go(["run", "./core/internal/diag/catalogue", "-json"])).templates.map(({ key }) => key);
