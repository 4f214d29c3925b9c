// Every text of the page and every message of the core has a translation that fits it.

import assert from "node:assert/strict";
import { test } from "node:test";
import { languageAmong } from "../src/locales/translate.js";
import { filesOf, tableOf, TRANSLATED } from "../tools/locales.js";
import { coreTexts, optionTexts, pageTexts } from "./support/texts.js";

const texts = { "the page": pageTexts(), "the options": optionTexts(), "the core": coreTexts() };

const argumentsOf = (text) => [...new Set(text.match(/\{\d+\}/g))].sort().join();

for (const language of TRANSLATED) {
  const table = tableOf(language);

  for (const [owner, english] of Object.entries(texts)) {
    test(`${language} has every text of ${owner}`, () => {
      assert.ok(english.length > 50, `only ${english.length} texts were found`);
      assert.deepEqual(
        english.filter((text) => !table[text]),
        [],
      );
    });
  }

  test(`each text in ${language} has the arguments of the English one, and is still used`, () => {
    const used = new Set(Object.values(texts).flat());
    const faults = filesOf(language).flatMap(([file, entries]) =>
      Object.entries(entries).flatMap(([english, translated]) => {
        if (!used.has(english)) return `${file}: not used: ${english}`;
        return argumentsOf(english) === argumentsOf(translated) ? [] : `${file}: other arguments: ${english}`;
      }),
    );
    assert.deepEqual(faults, []);
  });
}

test("the first of the browser's languages that the page speaks is taken", () => {
  const lists = [["zh-CN"], ["zh"], ["zh-Hans-SG", "en"], ["de", "zh-TW"], ["en-GB", "zh-CN"], ["de"], ["zha"], []];
  assert.deepEqual(lists.map(languageAmong), ["zh-CN", "zh-CN", "zh-CN", "zh-CN", "en", "en", "en", "en"]);
});
