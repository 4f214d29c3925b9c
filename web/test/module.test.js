// meshferry.js, as another page uses it.

import assert from "node:assert/strict";
import { execFileSync } from "node:child_process";
import { readFileSync, rmSync } from "node:fs";
import { join } from "node:path";
import { describe, test } from "node:test";
import { WEB } from "../tools/go.js";
import { BROKEN_CSV, fixture, folderWith, squareCsv, texturedObj } from "./support/models.js";
import { DIST, makeFiles, unreliableWorker, useBrowser } from "./support/site.js";

/** Opens an empty page that has `convert`, and `outcome`, which sums up a result. */
async function openBlank(open, t, options) {
  const page = await open(t, { at: "blank", path: "/lib/", ...options });
  await page.evaluate(async () => {
    globalThis.module = await import("./meshferry.js");
    globalThis.convert = globalThis.module.convert;
    globalThis.outcome = ({ name, outputs, error }) => [name, error?.code ?? outputs[0].name];
  });
  return page;
}

/* global convert, outcome */

describe("convert", () => {
  const open = useBrowser();

  test("is all that the module exports", async (t) => {
    const page = await openBlank(open, t);
    assert.deepEqual(await page.evaluate(() => Object.keys(globalThis.module)), ["convert"]);
  });

  test("gives a result nothing that is meant for the page", async (t) => {
    const page = await openBlank(open, t);
    const files = await makeFiles(page, { "broken.csv": BROKEN_CSV, "robot.fbx": fixture("rig/robot@wave.fbx") });
    const shapes = await page.evaluate(
      async (files) =>
        (await convert(files, { format: "mesh" })).map((result) => [
          Object.keys(result),
          result.outputs.some(({ name }) => name.endsWith(".glb")),
        ]),
      files,
    );
    assert.deepEqual(shapes, [
      [["name", "outputs", "report", "error"], false],
      [["name", "outputs", "report"], false],
    ]);
  });

  test("gives a result for each model, and progress that rises to 1", async (t) => {
    const page = await openBlank(open, t);
    const files = await makeFiles(page, { "a.csv": squareCsv(), "broken.csv": BROKEN_CSV, "deep/b.csv": squareCsv() });
    const { outcomes, sizes, progress } = await page.evaluate(async (files) => {
      const progress = [];
      const results = await convert([...files, files[0]], { scale: 2, onProgress: (done) => progress.push(done) });
      return { outcomes: results.map(outcome), sizes: results.map(({ report }) => report.size[0]), progress };
    }, files);
    assert.deepEqual(outcomes.sort(), [
      ["2/a", "a.glb"],
      ["a", "a.glb"],
      ["broken", "malformed"],
      ["deep/b", "b.glb"],
    ]);
    assert.deepEqual(sizes.sort(), [0, 2, 2, 2]);
    assert.deepEqual(
      progress,
      progress.toSorted((a, b) => a - b),
    );
    assert.equal(progress.at(-1), 1);
  });

  test("rejects an option that is unknown or of the wrong type", async (t) => {
    const page = await openBlank(open, t);
    const messages = await page.evaluate(
      (files) => Promise.all([{ scael: 2 }, { scale: "2" }, { scale: NaN }].map((options) => convert(files, options).catch(String))),
      await makeFiles(page, { "a.csv": squareCsv() }),
    );
    assert.deepEqual(messages, [
      'TypeError: there is no option "scael"',
      "TypeError: options.scale cannot be this string",
      "TypeError: options.scale cannot be NaN",
    ]);
  });

  test("rejects when aborted, and works after that and after a crash", async (t) => {
    const page = await openBlank(open, t, { intercept: unreliableWorker });
    const files = await makeFiles(page, { "endless.csv": squareCsv(), "fatal.csv": squareCsv(), "fine.csv": squareCsv() });
    const outcomes = await page.evaluate(async ([endless, fatal, fine]) => {
      const work = new AbortController();
      const aborted = await convert([endless, fine], { signal: work.signal, onProgress: () => work.abort() }).catch(({ name }) => name);
      const [crashed] = await convert([fatal]);
      return [aborted, crashed.error.message, outcome((await convert([fine]))[0])];
    }, files);
    assert.equal(outcomes[0], "AbortError");
    assert.match(outcomes[1], /^fatal\.csv: the converter crashed/);
    assert.deepEqual(outcomes[2], ["fine", "fine.glb"]);
  });

  test("keeps a worker that has grown while models wait, and ends it afterwards", async (t) => {
    const page = await openBlank(open, t, { intercept: unreliableWorker });
    const files = await makeFiles(page, Object.fromEntries(Array.from({ length: 20 }, (_, at) => [`huge${at}.csv`, squareCsv()])));
    const converters = await page.evaluate(async (files) => {
      const used = new Set();
      const { postMessage, terminate } = Worker.prototype;
      Worker.prototype.postMessage = function (request) {
        if (request.call === "convert") used.add(this);
        postMessage.call(this, request);
      };
      Worker.prototype.terminate = function () {
        this.ended = true;
        terminate.call(this);
      };
      await convert(files);
      return [...used].map(({ ended }) => ended);
    }, files);
    assert.ok(converters.length > 0 && converters.length <= 4, `${converters.length} workers converted`);
    assert.ok(converters.every(Boolean));
  });

  test("ends a worker that has grown, not the one that is ready", async (t) => {
    const page = await openBlank(open, t, { intercept: unreliableWorker });
    const files = await makeFiles(page, { "huge.csv": squareCsv(), "small.csv": squareCsv() });
    const converters = await page.evaluate(async ([huge, small]) => {
      const [held, used] = [Promise.withResolvers(), []];
      const { postMessage } = Worker.prototype;
      Worker.prototype.postMessage = function (request) {
        if (request.call !== "convert") return postMessage.call(this, request);
        if (request.json.includes("huge")) return held.resolve(() => postMessage.call(this, request));
        used.push(this);
        postMessage.call(this, request);
      };
      const late = convert([huge]);
      const proceed = await held.promise;
      await convert([small]);
      proceed();
      await late;
      await convert([small]);
      return used.map((worker) => used.indexOf(worker));
    }, files);
    assert.deepEqual(converters, [0, 0]);
  });

  test("tries again after the wasm could not be loaded", async (t) => {
    let broken = true;
    const page = await openBlank(open, t, { intercept: (name) => (broken && name.endsWith(".wasm") ? "<h1>Proxy error</h1>" : undefined) });
    const files = await makeFiles(page, { "a.csv": squareCsv() });
    const attempt = () => page.evaluate((files) => convert(files).then(([result]) => outcome(result)[1], String), files);
    assert.match(await attempt(), /could not be loaded/);
    broken = false;
    assert.equal(await attempt(), "a.glb");
  });

  test("reports a file that has gone since it was chosen", async (t) => {
    const page = await openBlank(open, t);
    const path = join(folderWith(t, { "gone.csv": squareCsv() }), "gone.csv");
    await page.setContent("<input type=file>");
    await page.locator("input").setInputFiles(path);
    await page.evaluate(() => document.querySelector("input").files[0].size);
    rmSync(path);
    const [{ error }] = await page.evaluate(() => convert(document.querySelector("input").files));
    assert.match(error.message, /gone\.csv.*moved or deleted/);
  });

  test("has declarations that fit what it takes and gives", async (t) => {
    const page = await openBlank(open, t, { intercept: unreliableWorker });
    const files = await makeFiles(page, {
      "a.csv": squareCsv(),
      "broken.csv": BROKEN_CSV,
      "fatal.csv": squareCsv(),
      ...texturedObj("crate", "wood.png"),
    });
    const results = await page.evaluate(async (files) => (await convert(files)).map((result) => ({ ...result, outputs: [] })), files);
    const cwd = folderWith(t, {
      "meshferry.d.ts": readFileSync(join(DIST, "meshferry.d.ts")),
      "use.ts": `import { convert, type Result } from "./meshferry.js";
        const results: Result[] = ${JSON.stringify(results)};
        convert([], { format: "gltf", scale: 2, column: { normal: "none" }, signal: AbortSignal.abort() });
        // @ts-expect-error
        convert([], { format: "max" });`,
    });
    execFileSync(join(WEB, "node_modules/.bin/tsc"), ["--strict", "--noEmit", "use.ts"], { cwd, stdio: "inherit" });
  });
});

describe("with 224 MB of memory, of which the ballast takes 128", () => {
  const open = useBrowser(["--js-flags=--wasm-max-mem-pages=3584"]);

  test("a model that is too large says so, and the next one works", async (t) => {
    const page = await openBlank(open, t);
    const [large, next] = await page.evaluate(
      async (files) => {
        const triangles = 4_000_000;
        const stl = new File([new Uint8Array(80), Uint32Array.of(triangles), new Uint8Array(50 * triangles)], "large.stl");
        return [(await convert([stl]))[0].error, outcome((await convert(files))[0])];
      },
      await makeFiles(page, { "a.csv": squareCsv() }),
    );
    assert.equal(large.code, "limit");
    assert.match(large.message, /^large\.stl: the browser ran out of memory/);
    assert.deepEqual(next, ["a", "a.glb"]);
  });

  test("a capture that is larger than the rest streams through", async (t) => {
    const page = await openBlank(open, t);
    const [header, ...rows] = squareCsv()
      .replaceAll(", ", ",".padEnd(40))
      .split(/(?<=\n)/);
    const { report, error } = await page.evaluate(
      async ([header, square]) => {
        const block = new Blob([square.repeat(1000)]);
        return (await convert([new File([header, ...Array(50).fill(block)], "long.csv")], { topology: "triangles" }))[0];
      },
      [header, rows.join("")],
    );
    assert.ok(50_000 * rows.join("").length > 96 << 20);
    assert.equal(error, undefined);
    assert.equal(report.counts.triangles, 100_000);
  });
});

test("the notices name what the site contains", () => {
  const notices = readFileSync(join(DIST, "NOTICES.txt"), "utf8");
  for (const name of [
    "Go runtime",
    "golang.org/x/text",
    "@google/model-viewer",
    "three",
    "lit-html",
    "client-zip",
    "Draco",
    "meshoptimizer",
  ]) {
    assert.ok(notices.includes(name), name);
  }
});
