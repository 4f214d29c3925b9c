// The wasm and the command give the same valid bytes for every model in testdata/.

import assert from "node:assert/strict";
import { spawnSync } from "node:child_process";
import { existsSync, readFileSync } from "node:fs";
import { extname, join } from "node:path";
import { test } from "node:test";
import { filesIn } from "../tools/files.js";
import { ROOT } from "../tools/go.js";
import { assertValid, fixture, folderWith, TESTDATA } from "./support/models.js";
import { makeFiles, useBrowser } from "./support/site.js";

const open = useBrowser();

const testdata = Object.fromEntries(filesIn(TESTDATA).map((path) => [path, fixture(path)]));

for (const format of ["glb", "gltf-separate", "mesh"]) {
  test(`as ${format}`, async (t) => {
    const page = await open(t, { at: "blank" });
    const results = await page.evaluate(async ([files, format]) => {
      const { convert } = await import("./meshferry.js");
      const encode = async (file) => [file.name, btoa(Array.from(await file.bytes(), (byte) => String.fromCharCode(byte)).join(""))];
      return Promise.all((await convert(files, { format })).map(async (result) => ({ ...result, outputs: await Promise.all(result.outputs.map(encode)) })));
    }, [await makeFiles(page, testdata), format]);
    assert.ok(results.filter(({ error }) => !error).length > 3);

    const out = folderWith(t);
    const command = (...args) => spawnSync(join(ROOT, "bin/meshferry"), ["--format", format, ...args], { cwd: TESTDATA });
    command("-o", `${out}/`);
    const unmatched = new Set(filesIn(out));
    for (const { name, outputs, report, error } of results) {
      assert.notEqual(error?.code, "internal", error?.message);
      if (error) continue;
      // In a folder, the command passes over files that are in the output format already.
      const main = join(out, name, "..", outputs[0][0]);
      if (extname(main) === extname(report.sources[0].path)) command(report.sources[0].path, "-o", join(out, name + extname(main)));

      const files = Object.fromEntries(outputs.map(([file, text]) => [file, Buffer.from(text, "base64")]));
      for (const [file, data] of Object.entries(files)) {
        const path = join(name, "..", file);
        assert.ok(existsSync(join(out, path)), `the command did not write ${path}`);
        assert.ok(data.equals(readFileSync(join(out, path))), `${path} differs`);
        unmatched.delete(path);
      }
      if (format !== "mesh") await assertValid(files[outputs[0][0]], name, files);
    }
    assert.deepEqual([...unmatched], [], "only the command wrote these");
  });
}
