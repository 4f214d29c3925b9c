// Options, the mapping panel and saved settings.

import assert from "node:assert/strict";
import { execFileSync } from "node:child_process";
import { readFileSync } from "node:fs";
import { delimiter, join } from "node:path";
import { test } from "node:test";
import { unzipSync } from "fflate";
import { MODEL_SPECS } from "../src/page/options.js";
import { ROOT } from "../tools/go.js";
import { assertValid, attributeOf, fixture, folderWith, IMAGE, jsonOf, squareCsv, texturedObj, widthOf } from "./support/models.js";
import { button, download, drop, modelsAre, NO_WEBGL, openTab, useBrowser } from "./support/site.js";

const open = useBrowser(NO_WEBGL);

async function enter(page, label, value) {
  await page.getByLabel(label, { exact: true }).fill(value);
  await page.keyboard.press("Enter");
}

const widestU = (glb) => Math.max(...attributeOf(glb, "TEXCOORD_0").filter((_, at) => at % 2 === 0));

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

test("the command line that the panel shows gives the same bytes", async (t) => {
  const files = { "-it's a $(draw).csv": squareCsv().replaceAll("TEXCOORD1", "uv `two`"), "a; b.png": IMAGE };
  const page = await open(t, { context: { userAgent: "Linux" } });
  await drop(page, files);
  await openTab(page, "Mapping");
  await page.getByLabel("Role of uv `two`").selectOption("uv0");
  await page.getByLabel("Engine preset", { exact: true }).selectOption("unity");
  await page.getByLabel("Emissive texture").selectOption("a; b.png");
  const { name, data } = await download(page);
  assert.ok(jsonOf(data).materials[0].emissiveTexture);

  const cwd = folderWith(t, files);
  const env = { PATH: join(ROOT, "bin") + delimiter + process.env.PATH };
  execFileSync("sh", ["-c", await page.locator(".command").textContent()], { cwd, env, stdio: "pipe" });
  assert.deepEqual(readFileSync(join(cwd, name)), data);
});

test("each option has a control, where it applies", async (t) => {
  const page = await open(t);
  const controls = async (tab) => {
    await openTab(page, tab);
    return page.locator("[id^=option-]").evaluateAll((all) => all.map(({ id }) => id.slice("option-".length)));
  };
  const named = (...kinds) =>
    MODEL_SPECS.filter((spec) => kinds.includes(spec.inputs?.[0] ?? (spec.needs ? "skin" : ""))).map(({ name }) => name);
  const show = async (files) => {
    await drop(page, files);
    await page.getByRole("heading", { name: Object.keys(files)[0].split(".")[0] }).waitFor();
    await download(page);
  };

  await show(texturedObj("crate", "wood.png"));
  assert.deepEqual(await controls("Options"), named(""));
  assert.equal(await page.getByRole("tab", { name: "Mapping" }).count(), 0);
  await show({ "robot.fbx": fixture("rig/robot.fbx") });
  assert.deepEqual(await controls("Options"), named("", "fbx", "skin"));
  await show({ "square.csv": squareCsv() });
  assert.deepEqual(await controls("Mapping"), ["flipV", ...named("csv")]);
});

test("an image is assigned to a slot by hand", async (t) => {
  const page = await open(t);
  await drop(page, texturedObj("crate", "wood.png"));
  await download(page);
  await openTab(page, "Materials");
  const [chooser] = await Promise.all([
    page.waitForEvent("filechooser"),
    page.getByLabel("Emissive texture").selectOption({ label: "Choose a file…" }),
  ]);
  await chooser.setFiles({ name: "mine.png", mimeType: "image/png", buffer: IMAGE });
  await page.waitForFunction(() => document.querySelector(".slot img")?.naturalWidth > 0);
  const [material] = jsonOf((await download(page)).data).materials;
  assert.ok(material.emissiveTexture);
  assert.equal(material.pbrMetallicRoughness.baseColorTexture, undefined);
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
  await page.getByText("New models start with --scale 3").waitFor();
  await button(page, "Forget").click();
  assert.equal(await widthAfterReload(), 1);
});

test("a number out of range is not applied", async (t) => {
  const page = await open(t);
  await drop(page, { "a.csv": squareCsv() });
  await openTab(page, "Options");
  await enter(page, "Scale", "-2");
  assert.equal(await page.getByLabel("Scale", { exact: true }).evaluate((input) => input.validationMessage), "Enter a number above 0.");
  assert.equal(widthOf((await download(page)).data), 1);
});

test("settings saved in format 1 open", async (t) => {
  const page = await open(t);
  await page.evaluate((text) => localStorage.setItem("meshferry.settings", text), fixture("page/settings-1.json").toString());
  await page.reload();
  assert.equal(await page.locator("html").getAttribute("data-theme"), "dark");
  await page.getByText("New models start with --scale 0.01 --double-sided --max-texture-size 1024 --preset unity").waitFor();
  await drop(page, { "a.csv": squareCsv() });
  assert.equal((await download(page)).name, "a.mesh");
  assert.equal(await page.getByLabel("Layout").inputValue(), "normals");
  assert.equal(await page.locator(".viewport").getAttribute("data-background"), "light");
});
