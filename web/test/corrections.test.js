// Correcting a model: typed values, roles, and the way from a message to its control.

import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import { test } from "node:test";
import { unzipSync } from "fflate";
import { fixture, jsonOf, squareCsv, texturedObj, widestU, widthOf } from "./support/models.js";
import {
  button,
  download,
  downloadAll,
  drop,
  dropModel,
  enter,
  idle,
  modelsAre,
  NO_WEBGL,
  openTab,
  selectModel,
  useBrowser,
} from "./support/site.js";

const open = useBrowser(NO_WEBGL);

const field = (page, label) => page.getByLabel(label, { exact: true });
const PAIR = { "list_vsin.csv": fixture("renderdoc/gl_list_vsin.csv"), "list_vsout.csv": fixture("renderdoc/gl_list_vsout.csv") };

test("a click on Download straight from a field saves the model with the new value", async (t) => {
  const page = await open(t);
  await dropModel(page, "a", { "a.csv": squareCsv(), "b.csv": squareCsv() });
  await openTab(page, "Options");
  for (const [scale, name] of [
    [3, "Download"],
    [5, "Download all"],
  ]) {
    await field(page, "Scale").fill(String(scale));
    // By the mouse itself: a click of Playwright's would wait and try again.
    const { x, y } = await button(page, name).boundingBox();
    const saved = page.waitForEvent("download");
    await page.mouse.click(x + 20, y + 10, { delay: 20 });
    const data = readFileSync(await (await saved).path());
    assert.equal(widthOf(name === "Download" ? data : unzipSync(data)["a.glb"]), scale);
  }
});

test("a mapping goes to the files with the same header, which keep their own topology and preset", async (t) => {
  const page = await open(t);
  const capture = PAIR["list_vsin.csv"];
  await dropModel(page, "a", { "a.csv": capture, "b.csv": capture, "c.csv": capture });
  await openTab(page, "Mapping");
  await selectModel(page, "b");
  await field(page, "Topology").selectOption("points");
  await field(page, "Engine preset").selectOption("unreal");
  await selectModel(page, "a");
  await field(page, "Engine preset").selectOption("unity");
  await field(page, "Role of in_COLOR0").selectOption("uv3");
  await idle(page);
  await button(page, "Apply to 2 files with the same header").click();
  for (const [name, expected] of Object.entries({ b: ["uv3", "points", "unreal"], c: ["uv3", "auto", "unity"] })) {
    await selectModel(page, name);
    await idle(page);
    assert.deepEqual(
      await Promise.all(["Role of in_COLOR0", "Topology", "Engine preset"].map((label) => field(page, label).inputValue())),
      expected,
    );
  }
});

test("the arrow keys on a role menu leave the roles that they pass", async (t) => {
  const page = await open(t);
  await dropModel(page, "a", { "a.csv": squareCsv() });
  await openTab(page, "Mapping");
  await field(page, "Role of TEXCOORD1").focus();
  for (const key of [...Array(5).fill("ArrowUp"), ...Array(6).fill("ArrowDown")]) {
    await page.keyboard.press(key);
    await idle(page);
  }
  const roles = await Promise.all(
    ["POSITION", "NORMAL", "TEXCOORD0", "TEXCOORD1"].map((name) => field(page, `Role of ${name}`).inputValue()),
  );
  assert.deepEqual(roles, ["position", "normal", "uv0", "uv2"]);
  const { data } = await download(page);
  assert.ok("NORMAL" in jsonOf(data).meshes[0].primitives[0].attributes);
  assert.equal(widestU(data), 1);
});

test("an aspect may be a ratio, and a refused value does not stay in its field", async (t) => {
  const page = await open(t);
  await dropModel(page, "a", { "a.csv": squareCsv() });
  await openTab(page, "Mapping");
  for (const [typed, value] of [
    ["4:3", 4 / 3],
    ["16/9", 16 / 9],
  ]) {
    await field(page, "Aspect").clear();
    await field(page, "Aspect").pressSequentially(`${typed}\n`);
    assert.ok((await page.locator(".command").textContent()).includes(`--aspect ${value} `), `${typed} was not taken`);
  }

  await openTab(page, "Options");
  await enter(page, "Scale", "3");
  await enter(page, "Scale", "-2");
  assert.equal(await page.getByRole("alert").textContent(), "“-2” was not applied. Enter a number above 0.");
  assert.equal(await field(page, "Scale").inputValue(), "3");
  assert.equal(widthOf((await download(page)).data), 3);
  await button(page, "Reset").click();
  assert.equal(await field(page, "Scale").inputValue(), "");
  assert.equal(await page.getByRole("alert").count(), 0);
});

test("a warning shows whatever tab is open, and an option in a message leads to its control", async (t) => {
  const page = await open(t);
  const { "crate.obj": obj } = texturedObj("crate", "wood.png");
  // A name in GBK, which the warning about encodings points to an option for.
  await dropModel(page, "crate", {
    "crate.obj": Buffer.from(obj.replace("o crate", "o \xc4\xa3\xd0\xcd").replace(/^(mtllib|usemtl).*\n/gm, ""), "latin1"),
  });
  await openTab(page, "Scene");
  const warning = page.locator(".notices .warning");
  assert.doesNotMatch(await warning.textContent(), /--/);
  await warning.getByRole("button", { name: /^Encoding/ }).click();
  await page.keyboard.type("gbk\n");
  assert.equal(jsonOf((await download(page)).data).nodes[0].name, "模型");
  assert.equal(await warning.count(), 0);
});

test("a pair of captures can be separated", async (t) => {
  const page = await open(t);
  await drop(page, PAIR);
  await button(page, "Separate").click();
  await modelsAre(page, "done", 2);
  assert.deepEqual(Object.keys(await downloadAll(page)), ["list_vsin.glb", "list_vsout.glb"]);
});

test("a clip without a mesh says what it is, and no model is offered as its own clip", async (t) => {
  const page = await open(t);
  await dropModel(page, "walk", { "walk.fbx": fixture("rig/walk.fbx") });
  await page.getByText("This file has animation and no mesh").waitFor();
  await button(page, "Clear").click();
  await button(page, "Clear the list").click();

  const wave = fixture("rig/robot@wave.fbx");
  await dropModel(page, "robot", { "robot.fbx": wave });
  await dropModel(page, "robot", { "robot.fbx": wave, "walk.fbx": fixture("rig/walk.fbx") });
  await page.getByText("The animation in walk can go on robot.").waitFor();
});
