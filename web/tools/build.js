// Builds the static site into dist/.

import { cpSync, mkdirSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import * as esbuild from "esbuild";
import { INPUT_FORMATS } from "../src/page/options.js";
import { SAMPLES } from "../src/page/samples.js";
import { buildWasm, goRuntime, ROOT, WASM_TARGET, WEB } from "./go.js";
import { tableOf, TRANSLATED } from "./locales.js";
import { decoderNotices, goNotices, noticesText, npmNotices } from "./notices.js";
import { writeServiceWorker } from "./service-worker.js";

const DIST = join(WEB, "dist");
const DRACO = join(WEB, "node_modules/three/examples/jsm/libs/draco/gltf");

/** @param {esbuild.BuildOptions} options */
const bundle = (options) =>
  esbuild.build({ absWorkingDir: WEB, outdir: DIST, bundle: true, format: "esm", legalComments: "none", ...options, metafile: true });

async function buildModule() {
  mkdirSync(DIST);
  writeFileSync(join(DIST, "meshferry.wasm"), buildWasm("./wasm"));
  await bundle({
    entryPoints: { "meshferry-worker": "src/engine/worker.js" },
    format: "iife",
    banner: { js: goRuntime() },
    // Only the page's half of the platform file uses it.
    logOverride: { "empty-import-meta": "silent" },
  });
  await bundle({ entryPoints: ["src/meshferry.js"] });

  const api = readFileSync(join(WEB, "src/api.d.ts"), "utf8").replace(/^.*type \{ Options \}.*\n/gm, "");
  writeFileSync(join(DIST, "meshferry.d.ts"), `${api.trimStart()}\n${readFileSync(join(WEB, "build/options.d.ts"), "utf8")}`);
}

/** @returns {Promise<string[]>} the files that went into the page's scripts */
async function buildPage() {
  cpSync(join(WEB, "public"), DIST, { recursive: true });
  const formats = INPUT_FORMATS.map(({ label }) => label).join(", ");
  writeFileSync(join(DIST, "index.html"), readFileSync(join(WEB, "index.html"), "utf8").replace("INPUT_FORMATS", formats));
  mkdirSync(join(DIST, "locales"));
  for (const language of TRANSLATED) writeFileSync(join(DIST, `locales/${language}.json`), JSON.stringify(tableOf(language)));
  for (const name of ["draco_decoder.wasm", "draco_wasm_wrapper.js"]) cpSync(join(DRACO, name), join(DIST, "decoders", name));
  for (const path of Object.values(SAMPLES).flat()) cpSync(join(ROOT, "testdata", path), join(DIST, "samples", path));
  await bundle({ entryPoints: ["src/theme.js"], format: "iife", minify: true });
  const { metafile } = await bundle({
    entryPoints: { app: "src/app.js", viewer: "src/viewer/viewer.js", style: "style.css" },
    minify: true,
  });
  return Object.values(metafile.outputs).flatMap(({ inputs }) => Object.keys(inputs));
}

rmSync(DIST, { recursive: true, force: true });
await buildModule();
const inputs = await buildPage();
const notices = [...goNotices("./wasm", WASM_TARGET), ...npmNotices(inputs), ...decoderNotices()];
writeFileSync(join(DIST, "NOTICES.txt"), noticesText(notices));
await writeServiceWorker(DIST);
