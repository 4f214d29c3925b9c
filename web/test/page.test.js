// The way of one model through the page.

import assert from "node:assert/strict";
import { test } from "node:test";
import { unzipSync, zipSync } from "fflate";
import { assertValid, BROKEN_CSV, IMAGE, jsonOf, squareCsv, texturedObj, widthOf } from "./support/models.js";
import { button, centrePixel, download, drop, openTab, previewShown, unreliableWorker, useBrowser } from "./support/site.js";

const open = useBrowser();

test("a dropped capture is previewed, and downloads as a valid GLB", async (t) => {
  const page = await open(t);
  await drop(page, { "square.csv": squareCsv(2) });
  await previewShown(page);
  assert.equal((await centrePixel(page)).alpha, 255);
  await page.getByText("2 × 2 × 0 m").waitFor();
  const { name, data } = await download(page);
  assert.equal(name, "square.glb");
  assert.equal(widthOf(data), 2);
  await assertValid(data);
});

test("the site works under a sub-path, sample included", async (t) => {
  const page = await open(t, { path: "/tools/3d/" });
  await button(page, /sample capture/).click();
  await previewShown(page);
  assert.equal(jsonOf((await download(page)).data).images.length, 1);
});

test("a drop is taken before the converter has loaded, and downloads before the viewer has", async (t) => {
  let releaseWasm;
  const wasm = new Promise((resolve) => (releaseWasm = resolve));
  const page = await open(t, {
    intercept: (name) => (name.endsWith(".wasm") ? wasm : name.startsWith("viewer") ? new Promise(() => {}) : undefined),
  });
  await page
    .locator("input[type=file]")
    .first()
    .setInputFiles({ name: "early.csv", mimeType: "text/csv", buffer: Buffer.from(squareCsv()) });
  await page.getByText("Looking for models").waitFor();
  releaseWasm();
  assert.equal((await download(page)).name, "early.glb");
});

test("a refusal names the file and the cause, and the next file works", async (t) => {
  const page = await open(t);
  await drop(page, { "broken.csv": BROKEN_CSV });
  assert.match(await page.getByRole("alert").textContent(), /broken\.csv.*banana/);
  assert.ok(await button(page, "Download").isDisabled());
  await drop(page, { "fine.csv": squareCsv() });
  assert.equal((await download(page)).name, "fine.glb");
  assert.equal(await page.getByRole("alert").count(), 0);
});

test("a drop without a model says so", async (t) => {
  const page = await open(t);
  await drop(page, { "wood.png": IMAGE });
  assert.match(await page.getByRole("alert").textContent(), /model/);
});

test("a conversion can be cancelled, and the next file works", async (t) => {
  const page = await open(t, { intercept: unreliableWorker });
  await drop(page, { "endless.csv": squareCsv() });
  await page.getByText("Converting…").waitFor();
  await button(page, "Cancel").click();
  await page.getByText("The conversion was cancelled.").waitFor();
  await drop(page, { "fine.csv": squareCsv() });
  assert.equal((await download(page)).name, "fine.glb");
});

test("a second drop supplies a missing texture", async (t) => {
  const page = await open(t);
  await drop(page, texturedObj("props/crate", "C:\\art\\wood.png"));
  await page.getByText("Missing: wood.png").waitFor();
  assert.equal(jsonOf((await download(page)).data).images, undefined);
  await drop(page, { "wood.png": IMAGE });
  await page.getByText("Side files used 2").waitFor();
  assert.equal(await page.getByText("Missing").count(), 0);
  assert.equal(jsonOf((await download(page)).data).images.length, 1);
});

test("an image from one drop does not land on the model of the next", async (t) => {
  const page = await open(t);
  await drop(page, { "first.csv": squareCsv(), "paint.png": IMAGE });
  assert.equal(jsonOf((await download(page)).data).images.length, 1);
  await drop(page, { "second.csv": squareCsv() });
  await page.getByRole("heading", { name: "second" }).waitFor();
  assert.equal(jsonOf((await download(page)).data).images, undefined);
});

test("a zip comes in, and separate glTF files go out as a zip", async (t) => {
  const page = await open(t);
  const files = Object.entries({ ...texturedObj("crate", "wood.png"), "textures/wood.png": IMAGE });
  await drop(page, { "pack.zip": zipSync(Object.fromEntries(files.map(([name, content]) => [name, Buffer.from(content)]))) });
  await page.getByLabel("Format", { exact: true }).selectOption("gltf-separate");
  const { name, data } = await download(page);
  const unpacked = unzipSync(data);
  assert.equal(name, "crate.zip");
  assert.deepEqual(
    Object.keys(unpacked)
      .map((path) => path.split(".").at(-1))
      .sort(),
    ["bin", "gltf", "png"],
  );
  await assertValid(unpacked["crate.gltf"], "crate.gltf", unpacked);
  await previewShown(page);
});

test(".mesh output is previewed by reading it back", async (t) => {
  const page = await open(t);
  await drop(page, { "square.csv": squareCsv() });
  await openTab(page, "Scene");
  await page.getByText("TEXCOORD_1").waitFor();
  await page.getByLabel("Format", { exact: true }).selectOption("mesh");
  assert.equal((await download(page)).name, "square.mesh");
  await page.getByText("TEXCOORD_1").waitFor({ state: "detached" });
  await page.getByText("TEXCOORD_0").waitFor();
  await previewShown(page);
});

test("names that contain markup stay text", async (t) => {
  const page = await open(t);
  const markup = (place) => `<img src=x class=planted onerror=alert('${place}')>`;
  await drop(page, {
    [`${markup("file")}.csv`]: squareCsv().replaceAll("TEXCOORD1", markup("column")),
    [`${markup("broken")}.csv`]: BROKEN_CSV,
    ...texturedObj("crate", `${markup("image")}.png`, { object: markup("object"), material: markup("material") }),
  });
  const shows = (place) => page.getByText(markup(place)).first().waitFor();
  const views = [
    ["broken", "Report", "broken"],
    ["file", "Mapping", "column"],
    ["crate", "Report", "image"],
    ["crate", "Scene", "object"],
    ["crate", "Materials", "material"],
  ];
  for (const [model, tab, place] of views) {
    await page.locator(".row").filter({ hasText: model }).click();
    await openTab(page, tab);
    await shows(place);
    assert.equal(await page.locator(".planted").count(), 0);
  }
});
