// The service worker.

import assert from "node:assert/strict";
import { appendFileSync, cpSync, readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { test } from "node:test";
import { writeServiceWorker } from "../tools/service-worker.js";
import { dracoSquare } from "./support/extensions.js";
import { assertValid, folderWith, squareCsv } from "./support/models.js";
import { button, DIST, download, drop, previewShown, useBrowser } from "./support/site.js";

const open = useBrowser();

async function visit(t, options) {
  const page = await open(t, { path: "/app/", context: { serviceWorkers: "allow" }, ...options });
  await page.getByText("Works offline").waitFor();
  await page.waitForFunction(() => navigator.serviceWorker.controller);
  return page;
}

/** Visits a copy of the site, then puts a second version in its place. */
async function visitThenUpdate(t) {
  const folder = folderWith(t);
  cpSync(DIST, folder, { recursive: true });
  const page = await visit(t, { folder });
  writeFileSync(join(folder, "index.html"), readFileSync(join(folder, "index.html"), "utf8").replace("<html", "<html data-second"));
  appendFileSync(join(folder, "app.js"), "globalThis.second = true;");
  await writeServiceWorker(folder);
  return { page, folder };
}

const versions = (page) => page.evaluate(() => ["second" in document.documentElement.dataset, Boolean(globalThis.second)]);

test("after one visit the site works without its server, preview and decoders included", async (t) => {
  const page = await visit(t);
  page.site.stop();
  await page.reload();
  await button(page, /sample capture/).click();
  await previewShown(page);
  await assertValid((await download(page)).data);
  await button(page, "Clear").click();
  await button(page, "Clear the list").click();
  await drop(page, { "packed.gltf": dracoSquare() });
  await previewShown(page);
});

test("Chinese can be chosen offline", async (t) => {
  const page = await visit(t);
  page.site.stop();
  await page.reload();
  await button(page, "简体中文").click();
  await page.getByText("可离线使用").waitFor();
});

test("an update asks before it empties the list", async (t) => {
  const { page } = await visitThenUpdate(t);
  await page.evaluate(async () => void (await (await navigator.serviceWorker.ready).update()));
  await drop(page, { "square.csv": squareCsv() });
  await button(page, "Clear").waitFor();
  await button(page, "Update to the new version").click();
  await button(page, "Keep the list").click();
  assert.equal((await download(page)).name, "square.glb");
  await button(page, "Update to the new version").click();
  await Promise.all([page.waitForEvent("load"), button(page, "Update and reload").click()]);
  assert.deepEqual(await versions(page), [true, true]);
});

test("the site can be installed", async (t) => {
  const page = await visit(t);
  const session = await page.context().newCDPSession(page);
  const { installabilityErrors } = await session.send("Page.getInstallabilityErrors");
  assert.deepEqual(
    installabilityErrors.filter(({ errorId }) => errorId !== "in-incognito"),
    [],
  );
  assert.deepEqual((await session.send("Page.getAppManifest")).errors, []);
});

test("a new version replaces the old one whole, once no other tab shows the old", async (t) => {
  const { page } = await visitThenUpdate(t);
  await page.reload();
  await page.evaluate(async () => void (await (await navigator.serviceWorker.ready).update()));
  await button(page, /^Update/).waitFor();
  assert.deepEqual(await versions(page), [false, false]);

  const other = await page.context().newPage();
  await other.goto(page.site.url);
  await button(page, /^Update/).click();
  assert.match(await page.getByRole("alert").textContent(), /other tabs/);
  await other.goto("about:blank");
  await other.close();

  await Promise.all([page.waitForEvent("load"), button(page, /^Update/).click()]);
  assert.deepEqual(await versions(page), [true, true]);
  assert.equal((await page.evaluate(() => caches.keys())).length, 1);
});

test("a version that is only half uploaded is not taken", async (t) => {
  const { page, folder } = await visitThenUpdate(t);
  cpSync(join(DIST, "app.js"), join(folder, "app.js"));
  const outcome = await page.evaluate(async () => {
    const { installing } = await (await navigator.serviceWorker.ready).update();
    return new Promise((resolve) => (installing.onstatechange = () => resolve(installing.state)));
  });
  assert.equal(outcome, "redundant");
  await page.reload();
  assert.deepEqual(await versions(page), [false, false]);
});
