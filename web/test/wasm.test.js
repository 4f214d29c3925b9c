// What the build's passes over the wasm must keep. The Go tests run through the pass over jumps too.

import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import { join } from "node:path";
import { test } from "node:test";
import { gzipSync } from "node:zlib";
import { WEB } from "../tools/go.js";
import { fixture } from "./support/models.js";
import { makeFiles, useBrowser } from "./support/site.js";

const open = useBrowser();

test("the wasm is at most 3.0 MB gzipped", () => {
  const size = gzipSync(readFileSync(join(WEB, "dist/meshferry.wasm")), { level: 9 }).length;
  assert.ok(size <= 3_000_000, `${size} bytes`);
});

test("Go recovers from a decoder's panic without its traceback tables", async (t) => {
  // The EXR decoder divides by a channel's sampling rate.
  const image = Buffer.from(fixture("renderdoc/images/gl_tex_rgba8.exr"));
  const channels = image.indexOf("chlist\0") + "chlist\0".length + 4;
  image.writeUInt32LE(0, channels + "A\0".length + 8);
  const page = await open(t, { at: "blank" });
  const messages = await page.evaluate(
    async (files) => {
      const [{ report }] = await (await import("./meshferry.js")).convert(files);
      return report.warnings.map(({ message }) => message);
    },
    await makeFiles(page, { "a.obj": "v 0 0 0\nv 1 0 0\nv 0 1 0\nvt 0 0\nf 1/1 2/1 3/1\n", "a.exr": image }),
  );
  assert.match(messages.join(), /a\.exr": the image is damaged/);
});
