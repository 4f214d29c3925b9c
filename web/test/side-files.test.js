// Which model a file goes to, and which slot.

import assert from "node:assert/strict";
import { test } from "node:test";
import { fixture, jsonOf, markedImage, marksOf, squareCsv, texturedObj, zipOf } from "./support/models.js";
import {
  button,
  download,
  downloadAll,
  drop,
  dropModel,
  enter,
  idle,
  NO_WEBGL,
  openTab,
  pickFor,
  selectModel,
  useBrowser,
} from "./support/site.js";

const open = useBrowser(NO_WEBGL);

const receipt = (page, text) => page.locator(".receipt").filter({ hasText: text }).waitFor();
const marks = async (page, slot) => marksOf((await download(page)).data, slot);
const allMarks = async (page) => Object.fromEntries(Object.entries(await downloadAll(page)).map(([path, glb]) => [path, marksOf(glb)]));

const FURNITURE = { ...texturedObj("chair/chair", "diffuse.png"), ...texturedObj("table/table", "diffuse.png") };

test("a file goes to the model that names it, and the others still say what they lack", async (t) => {
  const page = await open(t);
  await dropModel(page, "crossbow", texturedObj("crossbow", "rogue.png"));
  await dropModel(page, "sword", texturedObj("sword", "knight.png"));
  await drop(page, { "rogue.png": markedImage("rogue") });
  await receipt(page, "rogue.png went to crossbow.");
  assert.deepEqual(await allMarks(page), { "crossbow.glb": ["rogue"], "sword.glb": [null] });
  await page.getByText("Missing: knight.png").waitFor();

  await button(page, "Take back").click();
  assert.deepEqual(await allMarks(page), { "crossbow.glb": [null], "sword.glb": [null] });
});

test("an image that no model names goes to the selected one alone", async (t) => {
  const page = await open(t);
  await dropModel(page, "crate", { "crate.obj": texturedObj("crate", "wood.png")["crate.obj"] });
  await dropModel(page, "a", { "a.csv": squareCsv(), "b.csv": squareCsv(2) });
  await drop(page, { "paint.png": markedImage("first") });
  await receipt(page, "paint.png went to a.");
  await selectModel(page, "b");
  await drop(page, { "paint.png": markedImage("second") });
  await receipt(page, "paint.png went to b.");
  assert.deepEqual(await allMarks(page), { "crate.glb": [null], "a.glb": ["first"], "b.glb": ["second"] });

  await page.getByLabel("Select a", { exact: true }).check();
  await page.getByLabel("Select b", { exact: true }).check();
  await button(page, "Combine").click();
  assert.deepEqual(await marks(page), ["first", "second"]);
});

test("models in two folders that lack files of one name each get their own", async (t) => {
  const page = await open(t);
  await dropModel(page, "chair/chair", FURNITURE);
  const [chooser] = await Promise.all([page.waitForEvent("filechooser"), button(page, "Add missing files").click()]);
  await chooser.setFiles({ name: "diffuse.png", mimeType: "image/png", buffer: markedImage("chair") });
  await receipt(page, "diffuse.png went to chair/chair.");
  assert.deepEqual(await allMarks(page), { "chair/chair.glb": ["chair"], "table/table.glb": [null] });
  await drop(page, { "diffuse.png": markedImage("table") });
  await receipt(page, "diffuse.png went to table/table.");
  assert.deepEqual(await allMarks(page), { "chair/chair.glb": ["chair"], "table/table.glb": ["table"] });
  assert.equal(await page.locator(".question").count(), 0);
});

test("the page asks when a file could be for several, and goes by a zip's folders when it can", async (t) => {
  const page = await open(t);
  await dropModel(page, "chair/chair", FURNITURE);
  await dropModel(page, "square", { "square.csv": squareCsv() });
  await drop(page, { "diffuse.png": markedImage("asked") });
  await button(page, "Give to table/table").click();
  assert.deepEqual(await allMarks(page), { "chair/chair.glb": [null], "table/table.glb": ["asked"], "square.glb": [null] });

  await button(page, "Take back").click();
  await drop(page, { "maps.zip": zipOf({ "table/diffuse.png": markedImage("table"), "chair/diffuse.png": markedImage("chair") }) });
  await receipt(page, "went to table/table.");
  assert.deepEqual(await allMarks(page), { "chair/chair.glb": ["chair"], "table/table.glb": ["table"], "square.glb": [null] });
});

test("the image of a new model is only offered to an earlier one that lacks its name", async (t) => {
  const page = await open(t);
  await dropModel(page, "chair", texturedObj("chair", "diffuse.png"));
  await dropModel(page, "table", { ...texturedObj("table", "diffuse.png"), "diffuse.png": markedImage("table") });
  await button(page, "Give to chair").waitFor();
  assert.deepEqual(await allMarks(page), { "chair.glb": [null], "table.glb": ["table"] });
});

test("a late material library brings the images that it names, and an edited image replaces its older self", async (t) => {
  const page = await open(t);
  const { "crate.obj": obj, "crate.mtl": mtl } = texturedObj("crate", "wood.png");
  await dropModel(page, "crate", { "crate.obj": obj });
  await drop(page, { "crate.mtl": mtl, "wood.png": markedImage("wood"), "spare.png": markedImage("spare") });
  await receipt(page, "Passed over spare.png");
  assert.deepEqual(await marks(page), ["wood"]);
  await drop(page, { "wood.png": markedImage("edited") });
  await receipt(page, /^\s*wood.png went to crate.\s*Take back/);
  assert.deepEqual(await marks(page), ["edited"]);
});

test("a file picked for a slot is in no other, even after it is taken out", async (t) => {
  const page = await open(t);
  await dropModel(page, "square", { "square.csv": squareCsv() });
  const before = await download(page);
  await openTab(page, "Materials");
  await pickFor(page.getByLabel("Emissive texture"), "glow.png", markedImage("glow"));
  await page.waitForFunction(() => document.querySelector(".slot img")?.naturalWidth > 0);
  assert.deepEqual([await marks(page, "emissive"), await marks(page)], [["glow"], [null]]);
  await page.getByLabel("Emissive texture").selectOption("none");
  assert.equal(jsonOf((await download(page)).data).images, undefined);
  await button(page, "Undo all assignments").click();
  assert.deepEqual(await download(page), before);
});

test("a picked file replaces no other of its name, and a broken one says so at its slot", async (t) => {
  const page = await open(t);
  await dropModel(page, "crate", { ...texturedObj("crate", "wood.png"), "wood.png": markedImage("own") });
  await openTab(page, "Materials");
  await pickFor(page.getByLabel("Emissive texture"), "wood.png", markedImage("picked"));
  await button(page, "Undo all assignments").waitFor();
  assert.deepEqual([await marks(page, "emissive"), await marks(page)], [["picked"], ["own"]]);
  await button(page, "Undo all assignments").click();
  assert.deepEqual([await marks(page, "emissive"), await marks(page)], [[null], ["own"]]);

  await pickFor(page.getByLabel("Normal texture"), "torn.png", Buffer.from("no image"));
  assert.match(
    await page
      .locator(".slot", { has: page.getByLabel("Normal texture") })
      .getByRole("alert")
      .textContent(),
    /torn\.png/,
  );
});

test("one of several materials of one name is changed alone, also after combining and as .mesh", async (t) => {
  const page = await open(t);
  const files = { ...texturedObj("a", "a.png"), ...texturedObj("b", "b.png"), "a.png": markedImage("a"), "b.png": markedImage("b") };
  await dropModel(page, "a", files);
  await selectModel(page, "b");
  await openTab(page, "Materials");
  await pickFor(page.getByLabel("Emissive texture"), "glow.png", markedImage("glow"));
  await button(page, "Undo all assignments").waitFor();
  await page.getByLabel("Select all").check();
  await button(page, "Combine").click();
  assert.deepEqual(await marks(page, "emissive"), [null, "glow"]);

  await page.getByLabel("Format", { exact: true }).selectOption("mesh");
  await page.getByText("#1").waitFor();
  await idle(page);
  await page.getByLabel("Base color texture").selectOption("none");
  await page.getByLabel("Format", { exact: true }).selectOption("glb");
  assert.deepEqual(await marks(page), [null, "b"]);
});

test("one of a glTF's unnamed materials is changed alone, though another is unused", async (t) => {
  const page = await open(t);
  const corners = Buffer.from(Float32Array.of(0, 0, 0, 1, 0, 0, 0, 1, 0, 0, 0, 1, 0, 0, 1).buffer);
  const gltf = {
    asset: { version: "2.0" },
    scenes: [{ nodes: [0] }],
    nodes: [{ mesh: 0 }],
    meshes: [{ primitives: [2, 1].map((material) => ({ attributes: { POSITION: 0, TEXCOORD_0: 1 }, material })) }],
    materials: [0.25, 0.5, 0.75].map((roughnessFactor) => ({ pbrMetallicRoughness: { roughnessFactor } })),
    accessors: [
      { bufferView: 0, componentType: 5126, count: 3, type: "VEC3", min: [0, 0, 0], max: [1, 1, 0] },
      { bufferView: 1, componentType: 5126, count: 3, type: "VEC2" },
    ],
    bufferViews: [
      { buffer: 0, byteLength: 36 },
      { buffer: 0, byteOffset: 36, byteLength: 24 },
    ],
    buffers: [{ byteLength: 60, uri: `data:application/octet-stream;base64,${corners.toString("base64")}` }],
  };
  await dropModel(page, "parts", { "parts.gltf": JSON.stringify(gltf) });
  await openTab(page, "Materials");
  const material = page.locator("details", { has: page.getByText("#1", { exact: true }) });
  const textured = async (slot) => {
    const { data } = await download(page);
    return jsonOf(data)
      .materials.filter((_, at) => marksOf(data, slot)[at])
      .map((each) => each.pbrMetallicRoughness.roughnessFactor);
  };
  await material.getByText("#1").click();
  await pickFor(material.getByLabel("Emissive texture"), "glow.png", markedImage("glow"));
  await material.locator("img").waitFor();
  assert.deepEqual(await textured("emissive"), [0.5]);
  await material.getByLabel("Base color texture").selectOption("glow.png");
  assert.deepEqual(await textured("baseColor"), [0.5]);
});

test("a character keeps its loose image when clips are merged, and its slots when its options are reset", async (t) => {
  const page = await open(t);
  const rig = fixture("gltf/blender_rig.glb");
  const json = jsonOf(rig);
  json.buffers[0].uri = `data:application/octet-stream;base64,${rig.toString("base64", 28 + rig.readUint32LE(12))}`;
  const untextured = JSON.stringify({ ...json, materials: [{}], textures: undefined, images: undefined, samplers: undefined });
  await dropModel(page, "hero", { "hero.gltf": untextured, "skin.png": markedImage("skin") });
  assert.deepEqual(await marks(page), ["skin"]);
  await dropModel(page, "hero@wave", { "hero@wave.gltf": untextured });
  await button(page, "Merge 1 clip file").click();
  assert.deepEqual(await marks(page), ["skin"]);

  await openTab(page, "Materials");
  await pickFor(page.getByLabel("Occlusion texture"), "dirt.png", markedImage("dirt"));
  await button(page, "Undo all assignments").waitFor();
  await openTab(page, "Options");
  await enter(page, "Scale", "2");
  await button(page, "Reset").click();
  assert.equal(await page.getByLabel("Scale", { exact: true }).inputValue(), "");
  assert.equal((await marks(page, "occlusion"))[0], "dirt");
});
