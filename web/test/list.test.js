// The list of models loses no work, and says what it holds.

import assert from "node:assert/strict";
import { test } from "node:test";
import { BROKEN_CSV, IMAGE, jsonOf, squareCsv, squares, widthOf } from "./support/models.js";
import {
  button,
  download,
  downloadAll,
  drop,
  dropModel,
  enter,
  modelsAre,
  NO_WEBGL,
  openTab,
  unreliableWorker,
  useBrowser,
} from "./support/site.js";

const open = useBrowser(NO_WEBGL);

const rows = (page) => page.locator(".row").evaluateAll((all) => all.map(({ title }) => title));
const focused = (page) => page.evaluate(() => document.activeElement.title || document.activeElement.textContent.trim());

test("cancelled models are counted, are not passed off as downloaded, and can be resumed", async (t) => {
  let release;
  const page = await open(t, { intercept: unreliableWorker });
  await dropModel(page, "draw00000", squares(2));
  // Holds back the next conversions, as a long batch would.
  await page.exposeFunction(
    "held",
    (
      (held) => () =>
        held
    )(new Promise((resolve) => (release = resolve))),
  );
  await page.evaluate(() => {
    const { postMessage } = Worker.prototype;
    Worker.prototype.postMessage = async function (request) {
      if (request.call === "convert") await globalThis.held();
      postMessage.call(this, request);
    };
  });
  await drop(page, squares(3, "late"));
  await button(page, "Cancel all").click();
  await page.getByText("Cancelled: 3 of 5 models.").waitFor();
  assert.equal(await page.locator(".list-head h2").textContent(), "2 of 5");
  assert.equal(Object.keys(await downloadAll(page, "Download 2 of 5")).length, 2);
  await page.getByText("The zip has 2 of the 5 models.").waitFor();
  release();
  await button(page, "Resume").click();
  assert.equal(Object.keys(await downloadAll(page)).length, 5);
});

test("cancelling a second drop leaves the first running", async (t) => {
  const page = await open(t, { intercept: unreliableWorker });
  await drop(page, { "endless.csv": squareCsv(), "fine.csv": squareCsv() });
  await modelsAre(page, "done", 1);
  await drop(page, { "unsortable.csv": squareCsv() });
  await page.locator(".notices").getByRole("button", { name: "Cancel" }).click();
  await page.getByText("Looking for models").waitFor({ state: "detached" });
  assert.deepEqual(await page.locator("[data-status]").evaluateAll((all) => all.map(({ dataset }) => dataset.status)), [
    "converting",
    "done",
  ]);
});

test("cancelling a change of format brings back the finished results", async (t) => {
  const page = await open(t, { intercept: unreliableWorker });
  await dropModel(page, "a", { "a.csv": squareCsv(), "broken.csv": BROKEN_CSV, "slow.csv": squareCsv(2) });
  const before = await downloadAll(page);
  await page.getByLabel("Format", { exact: true }).selectOption("gltf");
  await modelsAre(page, "done", 1);
  await button(page, "Cancel all").click();
  assert.equal(await page.getByLabel("Format", { exact: true }).inputValue(), "glb");
  assert.deepEqual(await downloadAll(page), before);
});

test("folders that are added in turn keep their names", async (t) => {
  const page = await open(t);
  await dropModel(page, "a", { "chairs/a.csv": squareCsv(1), "chairs/old/b.csv": squareCsv(2) });
  await drop(page, { "tables/a.csv": squareCsv(3) });
  await modelsAre(page, "done", 3);
  assert.deepEqual(await rows(page), ["chairs/a", "chairs/old/b", "tables/a"]);
  const widths = Object.entries(await downloadAll(page)).map(([path, glb]) => [path, widthOf(glb)]);
  assert.deepEqual(Object.fromEntries(widths), { "chairs/a.glb": 1, "chairs/old/b.glb": 2, "tables/a.glb": 3 });
});

test("a repaired file takes the place of its failed row", async (t) => {
  const page = await open(t);
  await dropModel(page, "a", { "pack/a.csv": BROKEN_CSV, "pack/a_albedo.png": IMAGE, "pack/b.csv": squareCsv() });
  await drop(page, { "a.csv": squareCsv(4) });
  await modelsAre(page, "done", 2);
  assert.deepEqual(await rows(page), ["a", "b"]);
  const { data } = await download(page);
  assert.deepEqual([widthOf(data), jsonOf(data).images.length], [4, 1]);
});

test("a loose README is no failed model, while a model under another extension is found", async (t) => {
  const page = await open(t);
  await dropModel(page, "a", { "a.txt": squareCsv(), "README.md": "# Hello", "Thumbs.db": IMAGE.subarray(9), "maps/paint.png": IMAGE });
  await page.getByText("Passed over README.md, Thumbs.db").waitFor();
  assert.deepEqual(await rows(page), []);
  assert.equal(jsonOf((await download(page)).data).images.length, 1);
});

test("long names keep the ends at which they differ", async (t) => {
  const page = await open(t);
  await drop(page, squares(2, "a folder with a long name/and another/SM_Environment_Forest_Broadleaf_Tree_Variant_"));
  await modelsAre(page, "done", 2);
  const endings = await page
    .locator(".row .ending")
    .evaluateAll((all) =>
      all.map((end) => [
        end.textContent.slice(-5),
        end.scrollWidth <= end.clientWidth && end.getBoundingClientRect().right <= end.closest(".row").getBoundingClientRect().right,
      ]),
    );
  assert.deepEqual(endings, [
    ["00000", true],
    ["00001", true],
  ]);
});

test("Forget takes the remembered options off the models that started with them", async (t) => {
  const page = await open(t);
  await dropModel(page, "own", { "own.csv": squareCsv() });
  await openTab(page, "Options");
  await enter(page, "Scale", "3");
  await button(page, "Remember").click();
  await dropModel(page, "heir", { "heir.csv": squareCsv() });
  assert.equal(widthOf((await download(page)).data), 3);
  await button(page, "Forget").click();
  assert.deepEqual(Object.values(await downloadAll(page)).map(widthOf), [3, 1]);
  assert.match(await page.locator(".row[title=own]").textContent(), /1 option set/);
});

test("a double click saves one zip", async (t) => {
  const page = await open(t);
  await dropModel(page, "draw00000", squares(2));
  const saved = [];
  page.on("download", (file) => saved.push(file.suggestedFilename()));
  await Promise.all([page.waitForEvent("download"), button(page, "Download all").dblclick({ delay: 100 })]);
  await Promise.all([page.waitForEvent("download", (file) => file.suggestedFilename().endsWith(".glb")), button(page, "Download").click()]);
  assert.deepEqual(saved, ["models.zip", "draw00000.glb"]);
});

test("Clear asks first, and the focus has a place after choosing files, Remove and Clear", async (t) => {
  const page = await open(t);
  const [chooser] = await Promise.all([page.waitForEvent("filechooser"), button(page, "Choose files").press("Enter")]);
  await chooser.setFiles(["a", "b", "c"].map((name) => ({ name: `${name}.csv`, mimeType: "text/csv", buffer: Buffer.from(squareCsv()) })));
  await modelsAre(page, "done", 3);
  assert.equal(await focused(page), "a");

  await page.getByLabel("Select a", { exact: true }).check();
  await button(page, "Remove").press("Enter");
  assert.equal(await focused(page), "b");

  await button(page, "Clear").press("Enter");
  assert.equal(await focused(page), "Keep the list");
  await page.keyboard.press("Enter");
  assert.deepEqual([await rows(page), await focused(page)], [["b", "c"], "Clear"]);
  await page.keyboard.press("Enter");
  await button(page, "Clear the list").press("Enter");
  assert.equal(await focused(page), "Choose files");
});
