// The page's part in each kind of input and output.

import assert from "node:assert/strict";
import { test } from "node:test";
import { INPUT_FORMATS, OUTPUT_FORMATS, VERSION } from "../src/page/options.js";
import { assertValid, fixture, jsonOf } from "./support/models.js";
import {
  button,
  centrePixel,
  download,
  drop,
  dropModel,
  enter,
  idle,
  NO_WEBGL,
  openTab,
  previewShown,
  useBrowser,
} from "./support/site.js";

const open = useBrowser();

test("a .blend is previewed with its packed textures and its animation", async (t) => {
  const page = await open(t);
  await drop(page, { "top.blend": fixture("blend/top.blend") });
  await previewShown(page);
  assert.equal((await centrePixel(page)).alpha, 255);
  assert.equal(await page.getByLabel("Clip", { exact: true }).locator("option").textContent(), "Spin");
  const { data } = await download(page);
  assert.equal(jsonOf(data).images.length, 2);
  await assertValid(data);
});

test("the Optimize switch gives the sizes before and after, and the preview flips between the two", async (t) => {
  const page = await open(t);
  await drop(page, { "suzanne.fbx": fixture("suzanne/suzanne.fbx") });
  const plain = await download(page);
  await page.getByLabel("Optimize").check();
  const optimized = await download(page);
  assert.ok(optimized.data.length < plain.data.length / 2, `${plain.data.length} bytes became ${optimized.data.length}`);
  await page
    .getByRole("status")
    .filter({ hasText: /kB → [\d.]+ kB/ })
    .waitFor();
  await page.getByText("Largest error").waitFor();

  const isShownCompressed = (wanted) =>
    page.waitForFunction((wanted) => {
      const { loaded, originalGltfJson } = document.querySelector("model-viewer");
      return loaded && Boolean(originalGltfJson.extensionsUsed?.includes("EXT_meshopt_compression")) === wanted;
    }, wanted);
  await previewShown(page);
  await isShownCompressed(true);
  assert.equal((await centrePixel(page)).alpha, 255);
  await button(page, "Before").click();
  await isShownCompressed(false);
  assert.deepEqual(await download(page), optimized);
  await button(page, "After").click();
  await isShownCompressed(true);
});

const openWithoutWebGl = useBrowser(NO_WEBGL);

test("the start screen has the formats, the version and the script for RenderDoc", async (t) => {
  const page = await openWithoutWebGl(t);
  await page.getByText(`Version ${VERSION}`).waitFor();
  assert.deepEqual(
    await page.locator(".chips li").allTextContents(),
    INPUT_FORMATS.map(({ label }) => label),
  );
  const script = await page.getByRole("link", { name: "meshferry_frame.py" }).evaluate(async ({ href }) => (await fetch(href)).text());
  assert.match(script, /frame\.json/);
});

test("Collada, 3MF and 3DS are taken", async (t) => {
  const page = await openWithoutWebGl(t);
  for (const extension of ["dae", "3mf", "3ds"]) {
    await dropModel(page, `as_${extension}`, { [`as_${extension}.${extension}`]: fixture(`exchange/pyramid.${extension}`) });
    assert.equal(await page.locator(".figures .whole-row dd").textContent(), "2 × 3 × 4 m", extension);
    await assertValid((await download(page)).data, extension);
  }
});

test("each format that is not glTF is written and shown by one conversion", async (t) => {
  const page = await openWithoutWebGl(t);
  await dropModel(page, "pyramid", { "pyramid.3mf": fixture("exchange/pyramid.3mf") });
  await openTab(page, "Scene");
  await page.evaluate(() => {
    const { postMessage } = Worker.prototype;
    globalThis.conversions = 0;
    Worker.prototype.postMessage = function (request) {
      if (request.call === "convert") globalThis.conversions++;
      postMessage.call(this, request);
    };
  });
  const formats = OUTPUT_FORMATS.filter(({ extensions }) => !extensions[0].startsWith(".gl"));
  for (const { name, extensions } of formats) {
    await page.getByLabel("Format", { exact: true }).selectOption(name);
    const saved = await download(page);
    assert.ok([`pyramid${extensions[0]}`, "pyramid.zip"].includes(saved.name), `${name} gave ${saved.name}`);
    assert.ok(!saved.data.includes(".preview.glb"), `${name} has the preview in it`);
    await page.getByText("No preview: WebGL is off").waitFor();
  }
  assert.equal(await page.evaluate(() => globalThis.conversions), formats.length);
});

test("the draws of a frame can be ticked", async (t) => {
  const page = await openWithoutWebGl(t);
  const events = async () => [...new Set(jsonOf((await download(page)).data).nodes.flatMap(({ extras }) => extras?.event ?? []))];
  await dropModel(page, "yard", { "yard.zip": fixture("renderdoc/frames/yard_v1.zip") });
  assert.deepEqual(await events(), [145, 162, 179, 183, 187, 204, 221, 238]);
  await openTab(page, "Scene");
  assert.equal(await page.locator(".draw").filter({ hasText: "shadow pass" }).count(), 8);
  for (const event of [162, 238]) await page.getByLabel(`Draw ${event}`).uncheck();
  assert.deepEqual(await events(), [145, 179, 183, 187, 204, 221]);
});

async function mergedRobot(t) {
  const page = await openWithoutWebGl(t);
  await drop(page, Object.fromEntries(["robot.fbx", "robot@wave.fbx", "walk.fbx"].map((name) => [name, fixture(`rig/${name}`)])));
  await button(page, "Merge 2 clip files").click();
  await idle(page);
  await openTab(page, "Clips");
  return page;
}

test("clips are dropped, renamed, trimmed and split in their list", async (t) => {
  const page = await mergedRobot(t);
  const clips = async () => {
    const { animations, accessors } = jsonOf((await download(page)).data);
    return animations.map(({ name, samplers }) => [
      name,
      Math.max(...samplers.map(({ input }) => Number(accessors[input].max[0].toFixed(3)))),
    ]);
  };
  for (const name of ["idle", "wave"]) await page.getByLabel(`Keep ${name}`).uncheck();
  await enter(page, "Name of walk", "stroll");
  await enter(page, "End of stroll, in seconds", "99");
  assert.match(await page.getByRole("alert").textContent(), /“99” was not applied/);
  await enter(page, "End of stroll, in seconds", "0.4");
  assert.deepEqual(await clips(), [["stroll", 0.4]]);
  await button(page, "Split stroll in two").click();
  assert.deepEqual(await clips(), [
    ["stroll", 0.2],
    ["stroll_2", 0.2],
  ]);
  await page.getByLabel("In place").check();
  await button(page, "Restore the clips").click();
  assert.deepEqual((await clips()).map(([name]) => name).sort(), ["idle", "walk", "wave"]);
  await openTab(page, "Options");
  assert.match(await page.locator(".command").textContent(), /--in-place/);
});

test("the bone map is shown, and a bone can be left out", async (t) => {
  const page = await mergedRobot(t);
  const animated = async () => {
    const { animations, nodes } = jsonOf((await download(page)).data);
    return new Set(animations.flatMap(({ channels }) => channels.map(({ target }) => nodes[target.node].name)));
  };
  const before = await animated();
  await page.getByText("bones of the clips drive").click();
  const bone = [...before].at(-1);
  const menus = await page
    .locator(".bone select")
    .filter({ hasText: `Auto (${bone.replace("mixamorig:", "")})` })
    .elementHandles();
  assert.ok(menus.length > 0, `nothing drives ${bone}`);
  for (const menu of menus) await menu.selectOption("none");
  assert.deepEqual([...(await animated())], [...before].slice(0, -1));
});

test("a second character with the same skeleton can keep its mesh", async (t) => {
  const page = await openWithoutWebGl(t);
  await drop(page, { "robot.fbx": fixture("rig/robot.fbx"), "twin.fbx": fixture("rig/robot@wave.fbx") });
  await button(page, "Keep each character").click();
  assert.equal(jsonOf((await download(page)).data).skins.length, 2);
  await openTab(page, "Clips");
  await page.getByLabel("Merge clips").selectOption("auto");
  assert.equal(jsonOf((await download(page)).data).skins.length, 1);
});
