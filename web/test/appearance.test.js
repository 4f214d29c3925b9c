// Small windows, the theme and the language.

import assert from "node:assert/strict";
import { test } from "node:test";
import { BROKEN_CSV, fixture, IMAGE, squareCsv, texturedObj } from "./support/models.js";
import { button, download, drop, idle, NO_WEBGL, previewShown, selectModel, useBrowser } from "./support/site.js";

const open = useBrowser();

/** What overlaps something else or is cut short. Runs in the page. */
function layoutFaults() {
  const parts = [".title-bar", ".viewport", ".clip-player", ".models", ".panels"].map((name) => [
    name,
    document.querySelector(name).getBoundingClientRect(),
  ]);
  const meet = (a, b) =>
    Math.min(a.right, b.right) - Math.max(a.left, b.left) > 1 && Math.min(a.bottom, b.bottom) - Math.max(a.top, b.top) > 1;
  const overlaps = parts.flatMap(([name, box], at) =>
    parts.slice(at + 1).flatMap(([other, otherBox]) => (meet(box, otherBox) ? `${name} covers ${other}` : [])),
  );
  const pen = new OffscreenCanvas(1, 1).getContext("2d");
  const cut = [...document.querySelectorAll(".output select")].filter((menu) => {
    const { font, paddingLeft, paddingRight } = getComputedStyle(menu);
    pen.font = font;
    return pen.measureText(menu.selectedOptions[0].text).width > menu.clientWidth - parseFloat(paddingLeft) - parseFloat(paddingRight) + 1;
  });
  const tabs = document.querySelector("[role=tablist]");
  if (tabs.scrollWidth > tabs.clientWidth) cut.push({ id: "the last tab" });
  const tooWide = document.documentElement.scrollWidth > innerWidth ? ["the page is wider than the window"] : [];
  return [...overlaps, ...cut.map(({ id }) => `${id} is cut short`), ...tooWide];
}

for (const locale of ["en", "zh-CN"]) {
  test(`nothing covers anything else in small windows, in ${locale}`, async (t) => {
    const page = await open(t, { context: { locale } });
    await drop(page, { "a.fbx": fixture("rig/robot@wave.fbx"), "b.csv": squareCsv() });
    await page.locator("#option-optimize").check();
    await idle(page);
    await page.locator(".clip-player").waitFor();
    for (const [width, height] of [
      [844, 390],
      [1093, 500],
      [390, 844],
      [320, 568],
    ]) {
      await page.setViewportSize({ width, height });
      assert.deepEqual(await page.evaluate(layoutFaults), [], `at ${width} by ${height}`);
    }
  });
}

test("a chosen theme is there before the page's script", async (t) => {
  const page = await open(t, { intercept: (name) => (name === "app.js" ? 404 : undefined) });
  await page.evaluate((text) => localStorage.setItem("meshferry.settings", text), fixture("page/settings-1.json").toString());
  await page.reload();
  assert.equal(await page.evaluate(() => getComputedStyle(document.body).backgroundColor), "rgb(17, 20, 23)");
});

for (const file of ["viewer.js", "decoders/meshopt.js"]) {
  test(`previews come back after ${file} could not be fetched`, async (t) => {
    let isDown = true;
    const page = await open(t, { intercept: (name) => (isDown && name.startsWith(file) ? 503 : undefined) });
    await drop(page, { "a.csv": squareCsv() });
    await page.getByText("No preview").waitFor();
    isDown = false;
    await button(page, "Try again").click();
    await previewShown(page);
  });
}

const openWithoutWebGl = useBrowser(NO_WEBGL);

test("a Chinese browser gets the page, the report and errors in Chinese, until English is chosen", async (t) => {
  const page = await openWithoutWebGl(t, { context: { locale: "zh-CN" } });
  await page.getByText("把模型、文件夹或 zip 拖到这里").waitFor();
  assert.equal(await page.locator("html").getAttribute("lang"), "zh-CN");
  await drop(page, { "a.csv": fixture("page/lifebuoy.csv"), "a.png": IMAGE, "b.csv": BROKEN_CSV, ...texturedObj("c", "wood.png") });
  await idle(page);
  assert.equal((await download(page, "下载")).name, "a.glb");
  for (const name of ["a", "b", "c"]) {
    await selectModel(page, name);
    for (const tab of await page.getByRole("tab").all()) {
      await tab.click();
      const text = await page.locator("#app").evaluate((app) => app.innerText.replace(app.querySelector(".command")?.innerText, ""));
      assert.doesNotMatch(text, /\b[a-z]+ [a-z]{2,} [a-z]+\b/, `${name} has English`);
    }
  }

  await selectModel(page, "b");
  await button(page, "English").click();
  await page.getByText("This model could not be converted").waitFor();
  await page.reload();
  await page.getByText("Drop models, folders or zips here").waitFor();
  assert.equal(await page.locator("html").getAttribute("lang"), "en");
});

test("the translation is fetched only for those who read it, and the page works without it", async (t) => {
  const asked = [];
  const page = await openWithoutWebGl(t, { intercept: (name) => (name.startsWith("locales") ? (asked.push(name), 503) : undefined) });
  await button(page, "Choose files").waitFor();
  assert.deepEqual(asked, []);
  await button(page, "简体中文").click();
  assert.match(await page.getByRole("alert").textContent(), /translation could not be loaded/);
});
