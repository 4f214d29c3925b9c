// The wasm and the command give the same valid bytes for every model in testdata/.

import assert from "node:assert/strict";
import { spawnSync } from "node:child_process";
import { readFileSync } from "node:fs";
import { basename, extname, join } from "node:path";
import { test } from "node:test";
import { formatOf, OUTPUT_FORMATS } from "../src/page/options.js";
import { filesIn } from "../tools/files.js";
import { ROOT } from "../tools/go.js";
import { assertValid, fixture, folderWith, TESTDATA } from "./support/models.js";
import { makeFiles, useBrowser } from "./support/site.js";

const open = useBrowser();

// Only RenderDoc reads a .rdc.
const isReadable = (path) => extname(path) !== ".rdc";
const testdata = Object.fromEntries(
  filesIn(TESTDATA)
    .filter(isReadable)
    .map((path) => [path, fixture(path)]),
);

async function convertInPage(t, options) {
  const page = await open(t, { at: "blank" });
  const results = await page.evaluate(
    async ([files, options]) => {
      const { convert } = await import("./meshferry.js");
      const encode = async (file) => [file.name, (await file.bytes()).toBase64()];
      const results = await convert(files, options);
      return Promise.all(results.map(async (result) => ({ ...result, outputs: await Promise.all(result.outputs.map(encode)) })));
    },
    [await makeFiles(page, testdata), options],
  );
  return results.map((result) => ({ ...result, outputs: result.outputs.map(([name, text]) => [name, Buffer.from(text, "base64")]) }));
}

function convertByCommand(...args) {
  const { stdout } = spawnSync(join(ROOT, "bin/meshferry"), ["--json", ...args], { cwd: TESTDATA, maxBuffer: Infinity });
  return JSON.parse(stdout);
}

const CASES = [
  ...OUTPUT_FORMATS.map(({ name }) => [{ format: name }, ["--format", name]]),
  [{ optimize: true }, ["--optimize"]],
  [{ simplify: 0.5, textureFormat: "webp" }, ["--simplify", "0.5", "--texture-format", "webp"]],
];

for (const [options, flags] of CASES) {
  test(flags.join(" "), async (t) => {
    const { extensions } = formatOf(options);
    const results = await convertInPage(t, options);
    const isGltf = /^\.gl/.test(extensions[0]);
    // Failing alike is no parity. The one sound refusal is of a model without triangles, by a format that needs some.
    for (const { report, error } of results.filter(({ error }) => error)) {
      assert.ok(!isGltf && error.code === "empty", error.message);
      const [asGlb] = convertByCommand(report.sources[0].path, "-o", join(folderWith(t), "model.glb"));
      assert.deepEqual([asGlb.error, asGlb.report.counts.triangles], [undefined, 0], error.message);
    }

    const out = folderWith(t);
    const outcomes = new Map(
      convertByCommand(...flags, "-o", `${out}/`)
        .filter(({ error }) => !/\.rdc: /.test(error?.message))
        .map((outcome) => [outcome.report.sources[0]?.path, outcome]),
    );
    for (const { name, outputs, report, error } of results) {
      const source = report.sources[0].path;
      // In a folder, the command passes over files that are in the output format already.
      const isPassedOver = extname(source) === extensions[0] && !outcomes.has(source);
      const outcome = isPassedOver ? convertByCommand(...flags, source, "-o", join(folderWith(t), outputs[0][0]))[0] : outcomes.get(source);
      outcomes.delete(source);
      assert.deepEqual(outcome.error, error, `${name} fails differently`);
      assert.deepEqual(
        outcome.outputs.map((path) => basename(path)),
        outputs.map(([file]) => file),
        `${name} has other files`,
      );
      outputs.forEach(([file, data], at) => assert.ok(data.equals(readFileSync(outcome.outputs[at])), `${file} of ${name} differs`));
      if (isGltf) await assertValid(outputs[0][1], name, Object.fromEntries(outputs));
    }
    assert.deepEqual([...outcomes.keys()], [], "only the command converted these");
  });
}
