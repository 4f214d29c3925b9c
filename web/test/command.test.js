// The command line that the page shows gives the bytes that the page downloads.

import assert from "node:assert/strict";
import { execFileSync } from "node:child_process";
import { readFileSync } from "node:fs";
import { delimiter, join } from "node:path";
import { test } from "node:test";
import { ROOT } from "../tools/go.js";
import { fixture, folderWith, markedImage, marksOf, squareCsv, texturedObj, zipOf } from "./support/models.js";
import { button, download, drop, dropModel, enter, idle, NO_WEBGL, openTab, pickFor, useBrowser } from "./support/site.js";

const open = useBrowser(NO_WEBGL);

/** Runs the command of the selected model among some files, and returns the download once it has proved equal. */
async function assertSameBytes(t, page, files) {
  const { data } = await download(page);
  await openTab(page, "Options");
  const command = await page.locator(".command").textContent();
  const cwd = folderWith(t, files);
  const env = { PATH: join(ROOT, "bin") + delimiter + process.env.PATH };
  const [{ outputs }] = JSON.parse(execFileSync("sh", ["-c", `${command} --json`], { cwd, env, stdio: "pipe" }));
  assert.ok(data.equals(readFileSync(join(cwd, outputs[0]))), `${command} gives other bytes`);
  return data;
}

const WOOD = markedImage("wood");
const PACK = { ...texturedObj("Models/a", "C:\\art\\wood.png"), ...texturedObj("Models/b", "none.png"), "Textures/wood.png": WOOD };

for (const [what, name, ...drops] of [
  ["a sibling folder", "Models/a", PACK],
  ["the zip of several models", "Models/a", { "pack.zip": zipOf(PACK) }],
  ["a zip of its own", "a", { ...texturedObj("a", "wood.png"), "maps.zip": zipOf({ "maps/wood.png": WOOD }) }],
  ["a later zip", "a", texturedObj("a", "wood.png"), { "maps.zip": zipOf({ "maps/wood.png": WOOD }) }],
  ["the same drop, unnamed", "deep/a", { "deep/a.csv": squareCsv(), "paint.png": WOOD }],
  ["a later drop, unnamed", "one/a", { "one/a.csv": squareCsv(), "two/b.csv": squareCsv() }, { "paint.png": WOOD }],
]) {
  test(`with an image from ${what}`, async (t) => {
    const page = await open(t);
    await dropModel(page, name, drops[0]);
    if (drops[1]) {
      await drop(page, drops[1]);
      await page.getByText("went to").waitFor();
    }
    assert.deepEqual(marksOf(await assertSameBytes(t, page, Object.assign({}, ...drops))), ["wood"]);
  });
}

test("with roles, slots and names that a shell would read", async (t) => {
  const files = { "-it's a $(draw).csv": squareCsv().replaceAll("TEXCOORD1", "uv `two`"), "a; b.png": WOOD };
  const page = await open(t);
  await drop(page, files);
  await openTab(page, "Mapping");
  await page.getByLabel("Role of uv `two`").selectOption("uv0");
  await page.getByLabel("Engine preset", { exact: true }).selectOption("unity");
  await page.getByLabel("Emissive texture").selectOption("a; b.png");
  await pickFor(page.getByLabel("Occlusion texture"), "a; b.png", markedImage("dirt"));
  await page.getByText("copy it to .chosen/a; b.png").waitFor();
  const data = await assertSameBytes(t, page, { ...files, ".chosen/a; b.png": markedImage("dirt") });
  assert.deepEqual([marksOf(data, "emissive"), marksOf(data, "occlusion")], [["wood"], ["dirt"]]);
});

test("for merged and trimmed clips", async (t) => {
  const files = { "robot.fbx": fixture("rig/robot.fbx"), "walk.fbx": fixture("rig/walk.fbx") };
  const page = await open(t);
  await drop(page, files);
  await button(page, /^Merge/).click();
  await openTab(page, "Clips");
  await enter(page, "End of walk, in seconds", "0.25");
  await assertSameBytes(t, page, files);
});

test("for an optimized GLB, whose output would have its input's name", async (t) => {
  const files = { "suzanne.glb": fixture("suzanne/suzanne.glb") };
  const page = await open(t);
  await drop(page, files);
  await page.getByLabel("Optimize").check();
  await idle(page);
  await assertSameBytes(t, page, files);
});
