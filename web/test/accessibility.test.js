import assert from "node:assert/strict";
import { test } from "node:test";
import axe from "axe-core";
import { BROKEN_CSV, IMAGE, squareCsv, texturedObj } from "./support/models.js";
import { button, drop, modelsAre, openTab, previewShown, unreliableWorker, useBrowser } from "./support/site.js";

const open = useBrowser();

async function assertUsable(page, state) {
  const { violations } = await page.evaluate(`${axe.source}; axe.run({ preload: false })`);
  const serious = violations.filter(({ impact }) => impact === "serious" || impact === "critical");
  assert.deepEqual(
    serious.flatMap(({ id, nodes }) => nodes.map(({ target }) => `${state}: ${id} at ${target}`)),
    [],
  );
  assert.ok(await page.evaluate(() => document.documentElement.scrollWidth <= innerWidth), `${state} is wider than the window`);
}

for (const [colorScheme, width] of [
  ["light", 1280],
  ["dark", 360],
]) {
  test(`no state has a serious finding in the ${colorScheme} theme, ${width} pixels wide`, async (t) => {
    const page = await open(t, { intercept: unreliableWorker, context: { colorScheme, viewport: { width, height: 740 } } });
    await assertUsable(page, "empty");
    await drop(page, {
      "a.csv": squareCsv(),
      "a.png": IMAGE,
      "broken.csv": BROKEN_CSV,
      ...texturedObj("crate", "wood.png"),
      "endless.csv": squareCsv(),
    });
    await modelsAre(page, "done", 2);
    await previewShown(page);
    for (const tab of ["Mapping", "Options", "Materials", "Scene", "Report"]) {
      await openTab(page, tab);
      await assertUsable(page, tab);
    }
    for (const name of ["broken", "crate", "endless"]) {
      await page.locator(`.row[title=${name}]`).click();
      await assertUsable(page, name);
    }
    await button(page, "Cancel all").click();
  });
}

test("the keyboard alone converts a sample, changes an option and downloads", async (t) => {
  const page = await open(t);
  const tabTo = async (locator, key = "Tab") => {
    for (let presses = 0; !(await locator.evaluate((element) => element === document.activeElement)); presses++) {
      assert.ok(presses < 60, `the keyboard does not reach ${locator}`);
      await page.keyboard.press(key);
    }
  };
  await tabTo(button(page, /sample capture/));
  await page.keyboard.press("Enter");
  await previewShown(page);
  await tabTo(page.getByRole("tab", { name: "Report" }));
  await tabTo(page.getByRole("tab", { name: "Options" }), "ArrowRight");
  await tabTo(page.getByLabel("Double-sided"));
  await page.keyboard.press("Space");
  await page.locator("button.primary:enabled").waitFor();
  await tabTo(button(page, "Download"), "Shift+Tab");
  const [saved] = await Promise.all([page.waitForEvent("download"), page.keyboard.press("Enter")]);
  assert.equal(saved.suggestedFilename(), "lifebuoy.glb");
});
