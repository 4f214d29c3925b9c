// Many models at once.

import assert from "node:assert/strict";
import { join } from "node:path";
import { test } from "node:test";
import { unzipSync } from "fflate";
import { assertValid, BROKEN_CSV, folderWith, IMAGE, jsonOf, squareCsv, squares, texturedObj, widthOf } from "./support/models.js";
import { button, download, drop, modelsAre, NO_WEBGL, unreliableWorker, useBrowser } from "./support/site.js";

const open = useBrowser(NO_WEBGL);

/** Drops a real folder, which only the browser itself can do. */
async function dropFolder(page, folder) {
  const session = await page.context().newCDPSession(page);
  for (const type of ["dragEnter", "dragOver", "drop"]) {
    await session.send("Input.dispatchDragEvent", { type, x: 300, y: 300, data: { items: [], files: [folder], dragOperationsMask: 1 } });
  }
}

test("one broken file does not stop a folder, and the zip keeps its tree", async (t) => {
  const page = await open(t);
  const files = {
    "pack/a.csv": squareCsv(),
    "pack/broken.csv": BROKEN_CSV,
    ...texturedObj("pack/props/crate", "wood.png"),
    "pack/props/maps/wood.png": IMAGE,
    "pack/readme.txt": "Hello",
  };
  await page.locator("#folder").setInputFiles(join(folderWith(t, files), "pack"));
  await modelsAre(page, "done", 2);
  await modelsAre(page, "failed", 1);
  const all = unzipSync((await download(page, "Download all")).data);
  assert.deepEqual(Object.keys(all).sort(), ["a.glb", "props/crate.glb"]);
  assert.equal(jsonOf(all["props/crate.glb"]).images.length, 1);
  await button(page, "1 failed").click();
  assert.match(await page.getByRole("alert").textContent(), /broken\.csv/);
});

test("a dropped folder of 300 models goes through on a few workers", async (t) => {
  const page = await open(t);
  let workers = 0;
  page.on("worker", () => workers++);
  await dropFolder(page, folderWith(t, squares(300)));
  const all = Object.entries(unzipSync((await download(page, "Download all")).data));
  assert.deepEqual(
    all.map(([, glb]) => widthOf(glb)),
    Array.from({ length: 300 }, (_, at) => at + 1),
  );
  // A worker whose memory climbed would have been replaced.
  assert.ok(workers <= 6, `${workers} workers were started`);
});

test("a drop of 10,000 files is listed, and its last model can be reached", async (t) => {
  const page = await open(t);
  await drop(page, squares(10_000));
  await page.locator(".current .row").press("End");
  await page.getByRole("heading", { name: "draw09999" }).waitFor();
  assert.equal(widthOf((await download(page)).data), 10_000);
  assert.ok((await page.locator(".row").count()) <= 600);
});

test("the keyboard steps through the models", async (t) => {
  const page = await open(t);
  await drop(page, squares(3));
  await page.locator(".current .row").focus();
  for (const [key, name] of [
    ["ArrowDown", "draw00001"],
    ["ArrowDown", "draw00002"],
    ["ArrowDown", "draw00002"],
    ["Home", "draw00000"],
  ]) {
    await page.keyboard.press(key);
    assert.equal(await page.locator(".title h2").textContent(), name);
    assert.equal(await page.locator(":focus").getAttribute("title"), name);
  }
});

test("one model or all can be cancelled, and a crash costs one model", async (t) => {
  const page = await open(t, { intercept: unreliableWorker });
  await drop(page, { "endless.csv": squareCsv(), "fatal.csv": squareCsv(), ...squares(3, "good") });
  await modelsAre(page, "done", 3);
  await modelsAre(page, "failed", 1);
  await button(page, "Cancel endless").click();
  await modelsAre(page, "cancelled", 1);

  await drop(page, squares(6, "endless"));
  await button(page, "Cancel endless00005").waitFor();
  await button(page, "Cancel all").click();
  await modelsAre(page, "cancelled", 7);
  await drop(page, { "after.csv": squareCsv() });
  await modelsAre(page, "done", 4);
});

test("models of two drops combine, though their files have one name, and separate again", async (t) => {
  const page = await open(t);
  await drop(page, { "draw.csv": squareCsv(1) });
  await download(page);
  await drop(page, { "draw.csv": squareCsv(5) });
  await modelsAre(page, "done", 2);
  assert.deepEqual(Object.keys(unzipSync((await download(page, "Download all")).data)), ["draw.glb", "draw 2/draw.glb"]);

  await page.getByLabel("Select all").check();
  await button(page, "Combine").click();
  const { data } = await download(page);
  const { meshes, accessors } = jsonOf(data);
  assert.deepEqual(meshes.map(({ primitives }) => accessors[primitives[0].attributes.POSITION].max[0]).sort(), [1, 5]);
  await assertValid(data);
  await button(page, "Separate").click();
  await modelsAre(page, "done", 2);
});

test("without WebGL the page says so, and still converts", async (t) => {
  const page = await open(t);
  await drop(page, squares(1));
  await page.getByText("No preview: WebGL is off").waitFor();
  assert.equal(widthOf((await download(page)).data), 1);
});
