// Times writing OBJ, STL, PLY and USDZ in Chromium against three.js's exporters, each run in a fresh browser.
// node web/tools/race-writers.js [--runs 3] [--only FORMATS] [--three FOLDER] MODEL.fbx...
//
// "whole" is from the FBX file to the output as a Blob. "writing" leaves out reading: for three.js it is the exporter
// and the Blob, and for meshferry all that follows its progress report of 90%, which includes checking and measuring
// the model and handing the file from the worker to the page.

/* global document */

import { once } from "node:events";
import { readFileSync } from "node:fs";
import { createServer } from "node:http";
import { basename, join, resolve } from "node:path";
import { parseArgs } from "node:util";
import { build } from "esbuild";
import { chromium } from "playwright-core";
import sirv from "sirv";
import { findChromium } from "./browser.js";
import { WEB } from "./go.js";

const { values: flags, positionals: models } = parseArgs({
  allowPositionals: true,
  options: {
    runs: { type: "string", default: "3" },
    only: { type: "string", default: "obj,stl,ply,usdz" },
    // A folder whose node_modules has another release of three.js.
    three: { type: "string", default: WEB },
  },
});

/** @typedef {{ whole: number, writing: number, bytes: number }} Run */

/**
 * @param {string} format
 * @returns {Promise<Run>}
 */
async function runThree(format) {
  const three = await import(new URL("three.js", document.baseURI).href);
  /** @type {Record<string, (scene: object) => BlobPart | Promise<BlobPart>>} */
  const exporters = {
    obj: (scene) => new three.OBJExporter().parse(scene),
    stl: (scene) => new three.STLExporter().parse(scene, { binary: true }),
    ply: (scene) => new three.PLYExporter().parse(scene, null, { binary: true, littleEndian: true }),
    usdz: (scene) => new three.USDZExporter().parseAsync(scene),
  };
  const file = await (await fetch("model.fbx")).blob();
  const start = performance.now();
  const scene = new three.FBXLoader().parse(await file.arrayBuffer(), "");
  scene.updateMatrixWorld();
  const read = performance.now() - start;

  // The USDZ exporter skips meshes of any other material. Supplying them is not timed.
  const standard = new Map();
  scene.traverse((/** @type {import("three").Mesh<any, any>} */ node) => {
    if (!node.isMesh) return;
    const [phong] = [node.material].flat();
    if (!standard.has(phong)) standard.set(phong, new three.MeshStandardMaterial({ color: phong.color }));
    node.material = standard.get(phong);
  });
  const writingStart = performance.now();
  const { size } = new Blob([await exporters[format](scene)]);
  const writing = performance.now() - writingStart;
  return { whole: read + writing, writing, bytes: size };
}

/**
 * @param {string} format
 * @returns {Promise<Run>}
 */
async function runMeshferry(format) {
  const { convert } = await import(new URL("meshferry.js", document.baseURI).href);
  await convert([new File(["v 0 0 0\nv 1 0 0\nv 0 1 0\nf 1 2 3\n"], "start.obj")]);
  const file = new File([await (await fetch("model.fbx")).arrayBuffer()], "model.fbx");
  const start = performance.now();
  let writingStart = start;
  const onProgress = (/** @type {number} */ done) => {
    if (done < 0.905) writingStart = performance.now();
  };
  const [model] = await convert([file], { format, onProgress });
  const end = performance.now();
  if (model.error) throw new Error(model.error.message);
  return { whole: end - start, writing: end - writingStart, bytes: model.outputs[0].size };
}

async function bundleThree() {
  const addons = ["loaders/FBXLoader", ...["OBJ", "STL", "PLY", "USDZ"].map((name) => `exporters/${name}Exporter`)];
  const contents = ["three", ...addons.map((name) => `three/addons/${name}.js`)].map((name) => `export * from "${name}";`).join("");
  const { outputFiles } = await build({ stdin: { contents, resolveDir: resolve(flags.three) }, bundle: true, format: "esm", write: false });
  return outputFiles[0].text;
}

/** @param {string} model */
async function serve(model) {
  const site = sirv(join(WEB, "dist"), { dev: true });
  /** @type {Record<string, [type: string, body: string | Buffer]>} */
  const own = {
    "/blank": ["text/html", "<!doctype html>"],
    "/three.js": ["text/javascript", await bundleThree()],
    "/model.fbx": ["application/octet-stream", readFileSync(model)],
  };
  const server = createServer((request, response) => {
    const [type, body] = own[request.url ?? ""] ?? [];
    if (type) response.setHeader("content-type", type).end(body);
    else site(request, response);
  });
  await once(server.listen(0, "127.0.0.1"), "listening");
  return server;
}

/**
 * @param {string} url
 * @param {(format: string) => Promise<Run>} contender
 * @param {string} format
 */
async function runOnce(url, contender, format) {
  const browser = await chromium.launch({ executablePath: findChromium(), args: ["--disable-quic"] });
  try {
    const page = await browser.newPage();
    await page.goto(url);
    return await page.evaluate(contender, format);
  } finally {
    await browser.close();
  }
}

/**
 * @param {Run[]} runs
 * @param {keyof Run} field
 */
const median = (runs, field) => runs.map((run) => run[field]).sort((a, b) => a - b)[runs.length >> 1];

console.log("model, format: meshferry against three.js");
for (const model of models) {
  const server = await serve(model);
  const { port } = /** @type {import("node:net").AddressInfo} */ (server.address());
  const url = `http://127.0.0.1:${port}/blank`;
  for (const format of flags.only.split(",")) {
    /** @type {Run[][]} */
    const [ours, theirs] = [[], []];
    for (let round = 0; round < Number(flags.runs); round++) {
      theirs.push(await runOnce(url, runThree, format));
      ours.push(await runOnce(url, runMeshferry, format));
    }
    const times = /** @type {const} */ (["whole", "writing"]).map((field) => {
      const [our, their] = [median(ours, field), median(theirs, field)];
      return `${field} ${our.toFixed(0)} against ${their.toFixed(0)} ms (${(their / our).toFixed(1)} times as fast)`;
    });
    const sizes = [ours, theirs].map((runs) => (median(runs, "bytes") / 1e6).toFixed(1)).join(" against ");
    console.log(`${basename(model)}, ${format}: ${times.join(", ")}, ${sizes} MB`);
  }
  server.close();
}
