// The npm package, installed outside the checkout and used as a web developer would.

import assert from "node:assert/strict";
import { execFileSync, spawn, spawnSync } from "node:child_process";
import { once } from "node:events";
import { mkdirSync, mkdtempSync, readdirSync, readFileSync, rmSync, watch, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { after, before, test } from "node:test";
import { promisify } from "node:util";
import * as vite from "vite";
import webpack from "webpack";
import { filesIn } from "../tools/files.js";
import { ROOT, WEB } from "../tools/go.js";
import { packModule, version } from "../tools/package.js";
import { BROKEN_CSV, fixture, folderWith, IMAGE, squares, texturedObj, zipOf } from "./support/models.js";
import { launch, PATIENCE, serve } from "./support/site.js";

const NATIVE = join(ROOT, "bin/meshferry");
const project = mkdtempSync(join(tmpdir(), "meshferry-user-"));
const NPX = join(project, "node_modules/.bin/meshferry");

const PAGE = `
  import { convert } from "meshferry";
  globalThis.converted = fetch("robot.fbx").then(async (response) => {
    const [{ outputs }] = await convert([new File([await response.blob()], "robot.fbx")]);
    return [...new Uint8Array(await outputs[0].arrayBuffer())];
  });`;

const inProject = (program, ...args) => execFileSync(program, args, { cwd: project, encoding: "utf8", timeout: PATIENCE });
const runScript = (source) => inProject(process.execPath, "--input-type=module", "--eval", source);

let browser;
let expected;

before(async () => {
  writeFileSync(join(project, "package.json"), '{ "type": "module" }');
  inProject("npm", "install", "--offline", "--no-audit", await packModule(project));
  mkdirSync(join(project, "public"));
  writeFileSync(join(project, "public/robot.fbx"), fixture("rig/robot.fbx"));
  writeFileSync(join(project, "main.js"), PAGE);
  writeFileSync(join(project, "index.html"), '<!doctype html><title>Test</title><script type="module" src="main.js"></script>');
  inProject(NATIVE, "public/robot.fbx", "-o", "expected/");
  expected = readFileSync(join(project, "expected/robot.glb"));
  browser = await launch();
});

after(async () => {
  await browser?.close();
  rmSync(project, { recursive: true, force: true });
});

test("Node converts files from memory and from disk, and then exits by itself", () => {
  const printed = runScript(`
    import { openAsBlob, readFileSync } from "node:fs";
    import { writeFile } from "node:fs/promises";
    import { convert } from "meshferry";
    const parts = { a: readFileSync("public/robot.fbx"), b: await openAsBlob("public/robot.fbx") };
    const files = Object.entries(parts).map(([folder, part]) => new File([part], folder + "/robot.fbx"));
    for (const { name, outputs: [file] } of await convert(files)) {
      await writeFile(name[0] + ".glb", file.stream());
      console.log(file.name, file.type);
    }`);
  assert.equal(printed, "robot.glb model/gltf-binary\n".repeat(2));
  for (const name of ["a.glb", "b.glb"]) assert.ok(expected.equals(readFileSync(join(project, name))), `${name} differs`);
});

test("in Node, errors, cancelling and wrong options are as in a browser", () => {
  const printed = runScript(`
    import { openAsBlob, readFileSync, writeFileSync } from "node:fs";
    import { convert } from "meshferry";
    const robot = [new File([readFileSync("public/robot.fbx")], "a.fbx")];
    const work = new AbortController();
    console.log(await convert(robot, { signal: work.signal, onProgress: () => work.abort() }).catch(({ name }) => name));
    console.log(await convert(robot, { sacle: 2 }).catch(({ name }) => name));
    writeFileSync("changed.obj", "v 0 0 0");
    const changed = new File([await openAsBlob("changed.obj")], "changed.obj");
    writeFileSync("changed.obj", "");
    console.log((await convert([changed, ...robot])).map(({ name, error }) => name + " " + error?.code).sort().join());`);
  assert.equal(printed, "AbortError\nTypeError\na undefined,changed unreadable\n");
});

test("npx meshferry does what the command does", (t) => {
  const files = {
    ...texturedObj("in/模型/crate", "wood.png"),
    "in/模型/wood.png": IMAGE,
    "in/pack.zip": zipOf({ "robot.fbx": fixture("rig/robot.fbx") }),
    "in/broken.csv": BROKEN_CSV,
    ...squares(400, "many/a capture with a long name "),
  };
  const many = Object.keys(files).filter((path) => path.startsWith("many/"));
  for (const args of [
    ["in"],
    ["in", "-o", "out", "--optimize", "--json"],
    ["in/pack.zip", "-o", "a.usdz"],
    many,
    ["--scale", "x"],
    ["--help"],
  ]) {
    const [ours, native] = [NPX, NATIVE].map((program) => {
      const cwd = folderWith(t, files);
      const { status, stdout, stderr } = spawnSync(program, args, { cwd, encoding: "utf8", timeout: PATIENCE });
      return { status, stdout, stderr, files: filesIn(cwd).map((path) => [path, readFileSync(join(cwd, path), "base64")]) };
    });
    assert.deepEqual(ours, native);
  }
  assert.equal(inProject("npx", "--offline", "meshferry", "--version"), `meshferry ${version}\n`);
});

test("interrupting npx meshferry leaves no partial file", async (t) => {
  const cwd = folderWith(t, squares(2000));
  const child = spawn(NPX, [], { cwd, stdio: "ignore" });
  // The first change in the folder is a draft.
  const watcher = watch(cwd, () => child.kill("SIGINT"));
  const [, signal] = await once(child, "exit");
  watcher.close();
  assert.equal(signal, "SIGINT");
  assert.deepEqual(
    readdirSync(cwd).filter((name) => name.startsWith(".")),
    [],
  );
});

async function assertPageConverts(url) {
  const page = await browser.newPage();
  await page.goto(url);
  await page.waitForFunction(() => "converted" in globalThis, undefined, { timeout: PATIENCE });
  assert.ok(expected.equals(Buffer.from(await page.evaluate(() => globalThis.converted))), "the page's GLB differs");
  await page.close();
}

test("Vite's dev server needs no configuration", async (t) => {
  const server = await vite.createServer({ root: project, logLevel: "error", server: { host: "127.0.0.1", port: 0 } });
  t.after(() => server.close());
  await assertPageConverts((await server.listen()).resolvedUrls.local[0]);
});

test("nor does Vite's build", async (t) => {
  inProject(process.execPath, join(WEB, "node_modules/vite/bin/vite.js"), "build", "--logLevel", "error");
  await assertPageConverts((await serve(t, { folder: join(project, "dist") })).url);
});

for (const mode of ["development", "production"]) {
  test(`nor does webpack, for ${mode}`, async (t) => {
    const folder = folderWith(t, { "index.html": '<!doctype html><script src="main.js"></script>', "robot.fbx": fixture("rig/robot.fbx") });
    const stats = await promisify(webpack)({ mode, context: project, entry: "./main.js", output: { path: folder } });
    assert.deepEqual(stats.compilation.errors, []);
    await assertPageConverts((await serve(t, { folder })).url);
  });
}

test("packing the source folder fails, and says what to do", (t) => {
  const destination = folderWith(t);
  const { status, stderr } = spawnSync("npm", ["pack", "--pack-destination", destination], { cwd: WEB, encoding: "utf8" });
  assert.notEqual(status, 0);
  assert.match(stderr, /Run make dist/);
  assert.deepEqual(readdirSync(destination), []);
});
