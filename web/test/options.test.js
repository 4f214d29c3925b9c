// Options, the mapping panel and saved settings.

import assert from "node:assert/strict";
import { test } from "node:test";
import { unzipSync } from "fflate";
import { SPECS } from "../src/page/options.js";
import { assertValid, fixture, jsonOf, squareCsv, texturedObj, widestU, widthOf, zipOf } from "./support/models.js";
import { button, download, drop, dropModel, enter, idle, modelsAre, NO_WEBGL, openTab, useBrowser } from "./support/site.js";

const open = useBrowser(NO_WEBGL);

test("a corrected mapping reaches the download, and the files with the same header", async (t) => {
  const page = await open(t);
  await drop(page, { "a.csv": squareCsv(), "b.csv": squareCsv(2), "other.csv": squareCsv().replaceAll("NORMAL", "in_normal") });
  await modelsAre(page, "done", 3);
  assert.equal(widestU((await download(page)).data), 1);

  await openTab(page, "Mapping");
  assert.equal(await page.getByLabel("Role of TEXCOORD1").inputValue(), "uv1");
  await page.getByLabel("Role of TEXCOORD1").selectOption("uv0");
  await page.getByLabel("Role of NORMAL").selectOption("");
  const { data } = await download(page);
  assert.equal(widestU(data), 0.25);
  assert.equal(jsonOf(data).meshes[0].primitives[0].attributes.NORMAL, undefined);
  await assertValid(data);

  await button(page, "Apply to 1 file with the same header").click();
  const all = unzipSync((await download(page, "Download all")).data);
  assert.deepEqual(
    ["a.glb", "b.glb", "other.glb"].map((name) => widestU(all[name])),
    [0.25, 0.25, 1],
  );
});

test("a mapping that fails can be taken back", async (t) => {
  const page = await open(t);
  await drop(page, { "a.csv": squareCsv() });
  await openTab(page, "Mapping");
  await page.getByLabel("Role of POSITION").selectOption("");
  await page.getByRole("alert").waitFor();
  await page.getByLabel("Role of POSITION").selectOption("position");
  assert.equal(widthOf((await download(page)).data), 1);
});

test("an option lasts beyond its model only when remembered, and then it shows", async (t) => {
  const page = await open(t);
  const widthAfterReload = async () => {
    await page.reload();
    await drop(page, { "a.csv": squareCsv() });
    return widthOf((await download(page)).data);
  };
  const scaleBy3 = async () => {
    await openTab(page, "Options");
    await enter(page, "Scale", "3");
    assert.equal(widthOf((await download(page)).data), 3);
  };
  await widthAfterReload();
  await scaleBy3();
  assert.equal(await widthAfterReload(), 1);

  await scaleBy3();
  await button(page, "Remember").click();
  assert.equal(await widthAfterReload(), 3);
  await page.getByText("New models start with Scale: 3").waitFor();
  await button(page, "Forget").click();
  assert.equal(await widthAfterReload(), 1);
});

test("settings saved in format 1 open", async (t) => {
  const page = await open(t);
  await page.evaluate((text) => localStorage.setItem("meshferry.settings", text), fixture("page/settings-1.json").toString());
  await page.reload();
  assert.equal(await page.locator("html").getAttribute("data-theme"), "dark");
  await page.getByText("New models start with Scale: 0.01, Double-sided, Largest texture: 1024, Engine preset: Unity").waitFor();
  await drop(page, { "a.csv": squareCsv() });
  assert.equal((await download(page)).name, "a.mesh");
  assert.equal(await page.getByLabel("Layout").inputValue(), "normals");
  assert.equal(await page.locator(".viewport").getAttribute("data-background"), "light");
  const command = async () => (await openTab(page, "Options"), page.locator(".command").textContent());
  assert.match(await command(), /--format mesh --mesh-layout normals --scale 0.01 --double-sided --max-texture-size 1024 --preset unity/);

  // Saving a setting that is new since then keeps all the old ones.
  await button(page, "简体中文").click();
  const stored = JSON.parse(await page.evaluate(() => localStorage.getItem("meshferry.settings")));
  assert.deepEqual(stored, { ...JSON.parse(fixture("page/settings-1.json")), language: "zh-CN" });
});

test("each option has a control, and only where it applies", async (t) => {
  const page = await open(t);
  const controlsOf = async (name, files) => {
    if (files) await dropModel(page, name, files);
    const found = new Set();
    for (const tab of await page.getByRole("tab").all()) {
      await tab.click();
      for (const id of await page.locator("[id^=option-]").evaluateAll((all) => all.map(({ id }) => id)))
        found.add(id.slice("option-".length));
    }
    return [...found];
  };

  const plain = await controlsOf("crate", texturedObj("crate", "wood.png"));
  const narrow = SPECS.filter(({ name, inputs, needs }) => plain.includes(name) && ((inputs && !inputs.includes("obj")) || needs));
  assert.deepEqual(narrow, []);
  const others = [
    ...(await controlsOf("square", { "square.csv": squareCsv() })),
    ...(await controlsOf("suzanne", { "a.zip": zipOf({ "suzanne.glb": fixture("suzanne/suzanne.glb") }) })),
    ...(await controlsOf("yard", { "yard.zip": fixture("renderdoc/frames/yard_v1.zip") })),
  ];
  await dropModel(page, "robot", { "robot.fbx": fixture("rig/robot.fbx"), "walk.fbx": fixture("rig/walk.fbx") });
  await button(page, /^Merge/).click();
  await idle(page);
  await page.getByLabel("Optimize").check();
  others.push(...(await controlsOf()));
  await page.getByLabel("Format", { exact: true }).selectOption("mesh");
  others.push(...(await controlsOf()));
  assert.deepEqual(
    SPECS.map(({ name }) => name).filter((name) => !plain.includes(name) && !others.includes(name)),
    [],
  );
});

test("the names in a zip are read again in the encoding that is typed", async (t) => {
  const page = await open(t);
  // Four letters stand for the GBK bytes of 模型, which no zip library would write.
  const zip = Buffer.from(
    Buffer.from(zipOf({ "NAME.csv": squareCsv() }))
      .toString("latin1")
      .replaceAll("NAME", "\xc4\xa3\xd0\xcd"),
    "latin1",
  );
  await drop(page, { "pack.zip": zip });
  await idle(page);
  await openTab(page, "Options");
  await enter(page, "Zip encoding", "gbk");
  await page.getByRole("heading", { name: "模型" }).waitFor();
  assert.equal((await download(page)).name, "模型.glb");
});
