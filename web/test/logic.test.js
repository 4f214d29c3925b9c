// The parts of the page that need no browser.

import assert from "node:assert/strict";
import { execFileSync } from "node:child_process";
import { readFileSync } from "node:fs";
import { test } from "node:test";
import { layOut } from "../src/engine/paths.js";
import { bytesByKind } from "../src/page/bytes-by-kind.js";
import { roleOf, withRole } from "../src/page/columns.js";
import { commandLine } from "../src/page/command-line.js";
import { fits, rigOf } from "../src/page/merge-offer.js";
import { parseSettings } from "../src/page/settings.js";
import { formatBytes, formatExtent } from "../src/page/text.js";
import { WEB } from "../tools/go.js";

test("every file gets a valid path of its own", () => {
  const given = ["a.csv", "a.csv", "a.csv", "/x\\..\\y//b.png", "a.csv/inside", "x", "..", "\ud800.obj"];
  const paths = [...layOut(given.map((path) => [path, {}])).keys()];
  assert.deepEqual(paths, ["a.csv", "2/a.csv", "3/a.csv", "x/y/b.png", "4/a.csv/inside", "2/x", "unnamed", "\ufffd.obj"]);
});

test("sh reads a command line back word for word", () => {
  const names = ["it's.csv", "a b.csv", "$(id) `id` \\ *.csv", "two\nlines.csv", "~", "模型.csv", "#1", "a=b"];
  const command = commandLine(names, { scale: 2, flipWinding: true, up: "y", column: { uv0: 'a "b"' } }, "-out.glb", "sh");
  const words = execFileSync("sh", ["-c", `meshferry() { printf '%s\\0' "$@"; }; ${command}`], { encoding: "utf8" }).split("\0");
  assert.deepEqual(words, [...names, "--scale", "2", "--flip-winding", "--column", 'uv0=a "b"', "-o", "./-out.glb", ""]);
});

test("PowerShell gets its own quotes", () => {
  const command = commandLine(["it's ‘$x’.csv", "@a,b.csv"], {}, "out.glb", "PowerShell");
  assert.equal(command, "meshferry 'it''s ‘‘$x’’.csv' '@a,b.csv' -o out.glb");
});

test("giving a role empties the one that the attribute had", () => {
  const [first, second] = [
    { name: "A", role: "normal" },
    { name: "B", role: "tangent" },
  ];
  const half = withRole({}, second, "normal");
  assert.deepEqual(half, { tangent: "none", normal: "B" });
  assert.deepEqual([roleOf(first, half), roleOf(second, half)], ["", "normal"]);
  assert.deepEqual(withRole(half, first, "tangent"), { tangent: "A", normal: "B" });
  assert.deepEqual(withRole({}, { name: "P", role: "position" }, "color0"), { color0: "P" });
});

test("stored settings that are damaged, unknown or unsafe fall back to the defaults", () => {
  const defaults = { theme: "system", background: "theme", output: {}, remembered: {} };
  const unsafe = {
    version: 1,
    theme: 3,
    output: { format: "usdz", scale: 5 },
    remembered: { scale: -1, combine: true, column: { uv0: "A" }, maxInfluences: 1.5 },
  };
  for (const text of [null, "{", "null", '{"version":2,"theme":"dark"}', JSON.stringify(unsafe)])
    assert.deepEqual(parseSettings(text), defaults);
});

test("a clip fits a character by its bones, whatever their namespace", () => {
  const rig = (...names) =>
    rigOf({ nodes: names.map((name) => ({ name })), animations: [{ channels: names.map((_, node) => ({ target: { node } })) }] });
  const hero = rig("hero:Hips", "hero:Spine", "hero:Head");
  assert.ok(fits(rig("mixamorig:Hips", "Spine", "Prop"), hero));
  assert.ok(!fits(rig("Hips", "Tail", "Wing"), hero));
  assert.ok(!fits(rig(), hero));
});

test("bytes are counted once, by kind", () => {
  const json = {
    meshes: [{ primitives: [{ attributes: { POSITION: 0, NORMAL: 1 }, targets: [{ POSITION: 2 }] }] }],
    animations: [{ samplers: [{ input: 3, output: 3 }] }],
    images: [{ bufferView: 4 }],
    accessors: [
      { bufferView: 0 },
      { bufferView: 0 },
      { sparse: { indices: { bufferView: 1 }, values: { bufferView: 2 } } },
      { bufferView: 3 },
    ],
    bufferViews: [100, 4, 12, 50, 700].map((byteLength) => ({ byteLength })),
  };
  const kinds = Object.fromEntries(bytesByKind({ json, jsonLength: 106, file: { size: 1000 } }));
  assert.deepEqual(kinds, { Geometry: 100, Textures: 700, Morphs: 16, Animation: 50, JSON: 106, Other: 28 });
});

test("sizes take a unit that suits them", () => {
  assert.deepEqual([0, 999, 1234, 999_700, 61e6].map(formatBytes), ["0 B", "999 B", "1.23 kB", "1 MB", "61 MB"]);
  assert.deepEqual(
    [
      [1.8, 0.5, 0],
      [0.25, 0.004, 0.1],
    ].map(formatExtent),
    ["1.8 × 0.5 × 0 m", "25 × 0.4 × 10 cm"],
  );
});

test("the lock file names no registry, so it installs from any", () => {
  assert.doesNotMatch(readFileSync(`${WEB}/package-lock.json`, "utf8"), /"resolved"/);
});
