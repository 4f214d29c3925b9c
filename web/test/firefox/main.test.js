// The main way through the page, in Firefox. Playwright drives only a build of its own, so this uses WebDriver BiDi.

import assert from "node:assert/strict";
import { readdirSync, readFileSync, statSync } from "node:fs";
import { join } from "node:path";
import { test } from "node:test";
import { setTimeout } from "node:timers/promises";
import puppeteer from "puppeteer-core";
import { findFirefox } from "../../tools/browser.js";
import { assertValid, fixture, folderWith, markedImage, marksOf, texturedObj, widthOf } from "../support/models.js";
import { PATIENCE, serve } from "../support/site.js";

test("Firefox converts, takes a late texture and a correction, and downloads", async (t) => {
  const files = { ...texturedObj("crate", "wood.png"), "wood.png": markedImage("wood"), "lifebuoy.csv": fixture("page/lifebuoy.csv") };
  const [folder, downloads, site] = [folderWith(t, files), folderWith(t), await serve(t)];
  const browser = await puppeteer.launch({
    browser: "firefox",
    executablePath: findFirefox(),
    timeout: PATIENCE,
    extraPrefsFirefox: { "browser.download.dir": downloads, "browser.download.folderList": 2, "browser.download.alwaysOpenPanel": false },
  });
  t.after(() => browser.close());
  const page = await browser.newPage();
  const faults = [];
  page.on("pageerror", (error) => faults.push(error.message));
  page.setDefaultTimeout(PATIENCE);
  await page.setViewport({ width: 1200, height: 700 });
  await page.goto(site.url);

  const choose = async (...names) => (await page.$("input[type=file]")).uploadFile(...names.map((name) => join(folder, name)));
  const shows = (text) => page.waitForFunction((text) => document.body.innerText.includes(text), {}, text);
  const download = async (name) => {
    await page.locator(".output .primary:enabled").click();
    // Firefox makes an empty file of the name first.
    for (let waited = 0; !statSync(join(downloads, name), { throwIfNoEntry: false })?.size; waited += 100) {
      assert.ok(waited < PATIENCE, `${name} is not among ${readdirSync(downloads)}`);
      await setTimeout(100);
    }
    return readFileSync(join(downloads, name));
  };

  await choose("crate.obj", "crate.mtl");
  await shows("Missing: wood.png");
  await choose("wood.png");
  await shows("wood.png went to crate");
  await page.locator("#tab-options").click();
  await page.type("#option-scale", "3");
  const crate = await download("crate.glb");
  assert.deepEqual([widthOf(crate), marksOf(crate)], [3, ["wood"]]);

  await choose("lifebuoy.csv");
  await shows("2,176 triangles");
  await assertValid(await download("lifebuoy.glb"));
  // Without a display, Firefox may have no WebGL.
  await page.waitForFunction(() => document.querySelector(".viewport.ready") ?? document.body.innerText.includes("WebGL is off"));
  t.diagnostic((await page.$(".viewport.ready")) ? "The preview was shown." : "This Firefox has no WebGL.");

  await page.locator("header [lang=zh-CN]").click();
  await shows("2,176 个三角形");
  assert.deepEqual(faults, []);
});
