// The viewer, its aids, its decoders and its clip player.

import assert from "node:assert/strict";
import { test } from "node:test";
import { dracoSquare, ktx2Square, meshoptSquare, variantSquare } from "./support/extensions.js";
import { fixture, jsonOf, squareCsv } from "./support/models.js";
import { button, centrePixel, download, drop, modelsAre, openTab, previewShown, useBrowser } from "./support/site.js";

const open = useBrowser();

async function show(t, files, options) {
  const page = await open(t, options);
  await drop(page, files);
  await previewShown(page);
  return page;
}

/** Waits until one channel leads in the middle of the preview. */
async function turns(page, channel) {
  for (let frame = 0; ; frame++) {
    const { red, green, blue } = await centrePixel(page);
    const leads = Object.entries({ red, green, blue }).every(
      ([name, value]) => name === channel || value + 30 < { red, green, blue }[channel],
    );
    if (leads) return;
    assert.ok(frame < 200, `the preview stays at ${red}, ${green}, ${blue}`);
  }
}

test("the viewing aids change the preview and never the download", async (t) => {
  const page = await show(t, { "square.csv": squareCsv() });
  const before = await download(page);
  const seen = new Set([JSON.stringify(await centrePixel(page))]);
  for (const aid of ["Normals", "UV checker", "Back faces"]) {
    await button(page, aid).click();
    seen.add(JSON.stringify(await centrePixel(page)));
  }
  assert.equal(seen.size, 4);
  await turns(page, "blue");
  await button(page, "Use a dark background").click();
  assert.deepEqual(await download(page), before);

  await openTab(page, "Options");
  await page.getByLabel("Flip winding").check();
  await turns(page, "red");
});

test("the view can be reset", async (t) => {
  const page = await show(t, { "square.csv": squareCsv() });
  const angle = () => page.locator("model-viewer").evaluate((viewer) => viewer.getCameraOrbit().theta);
  const home = await angle();
  await page.locator("model-viewer .userInput").press("ArrowLeft");
  const angleIs = (near) =>
    page.waitForFunction(
      ([theta, wanted]) => Math.abs(document.querySelector("model-viewer").getCameraOrbit().theta - theta) < 0.01 === wanted,
      [home, near],
    );
  await angleIs(false);
  await button(page, "Reset view").click();
  await angleIs(true);
});

test("Draco and meshopt models are shown by the site's own decoders", async (t) => {
  for (const model of [dracoSquare(), await meshoptSquare()]) {
    const page = await show(t, { "packed.gltf": model });
    assert.equal((await centrePixel(page)).alpha, 255);
  }
});

test("a KTX2 texture is left out of the preview only", async (t) => {
  const page = await show(t, { "basis.gltf": ktx2Square() });
  await page.getByText("The preview leaves out KTX2 and external textures (1)").waitFor();
  assert.deepEqual(jsonOf((await download(page)).data).extensionsRequired, ["KHR_texture_basisu"]);
});

test("a variant can be shown", async (t) => {
  const page = await show(t, { "seasons.gltf": variantSquare() });
  await turns(page, "red");
  await page.getByLabel("Variant").selectOption("Spring");
  await turns(page, "green");
});

test("a model that the viewer cannot show still downloads, and the next is shown", async (t) => {
  const page = await open(t);
  await drop(page, { "damaged.gltf": dracoSquare((bytes) => bytes.fill(0)) });
  await page.getByText("No preview").waitFor();
  assert.equal((await download(page)).name, "damaged.glb");
  await drop(page, { "square.csv": squareCsv() });
  await previewShown(page);
});

test("clips that fit a character are offered for merging, then play, pause and scrub", async (t) => {
  const page = await open(t);
  await drop(page, { "robot.fbx": fixture("rig/robot.fbx"), "square.csv": squareCsv() });
  await modelsAre(page, "done", 2);
  assert.equal(await button(page, /^Merge/).count(), 0);
  await drop(page, { "robot@wave.fbx": fixture("rig/robot@wave.fbx"), "walk.fbx": fixture("rig/walk.fbx") });
  await button(page, "Merge 2 clip files").click();
  const { name, data } = await download(page);
  const clips = jsonOf(data).animations.map((clip) => clip.name);
  assert.equal(name, "robot.glb");
  assert.ok(clips.includes("wave") && clips.includes("walk"), String(clips));
  assert.equal(jsonOf(data).skins.length, 1);

  await previewShown(page);
  const player = (read) => page.locator("model-viewer").evaluate(read);
  await page.getByLabel("Clip", { exact: true }).selectOption({ label: "walk" });
  await page.waitForFunction(() => document.querySelector("model-viewer").currentTime > 0);
  await button(page, "Pause").click();
  assert.equal(await player((viewer) => viewer.paused), true);
  await page.getByLabel("Position in the clip").fill("50");
  assert.equal(await player((viewer) => (viewer.currentTime / viewer.duration).toFixed(3)), "0.500");
  assert.equal(await player((viewer) => viewer.animationName), String(clips.indexOf("walk")));
  await button(page, "Play").click();
  assert.equal(await player((viewer) => viewer.paused), false);
});
