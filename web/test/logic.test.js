// The parts of the page that need no browser.

import assert from "node:assert/strict";
import { execFileSync } from "node:child_process";
import { readFileSync } from "node:fs";
import { test } from "node:test";
import { layOut } from "../src/engine/paths.js";
import { bytesByKind } from "../src/page/bytes-by-kind.js";
import { optionOf, rowsOf, split } from "../src/page/clip-list.js";
import { columnsFor } from "../src/page/columns.js";
import { commandLine } from "../src/page/command-line.js";
import { fits, rigOf } from "../src/page/merge-offer.js";
import { route } from "../src/page/routing.js";
import { parseSettings } from "../src/page/settings.js";
import { formatBytes, formatExtent, parseNumber } from "../src/page/text.js";
import { WEB } from "../tools/go.js";

// The page's browsers have this, and Node has from version 21.
Map.groupBy ??= (all, keyOf) =>
  all.reduce((groups, each) => groups.set(keyOf(each), [...(groups.get(keyOf(each)) ?? []), each]), new Map());

test("every file gets a valid path of its own", () => {
  const given = ["a.csv", "a.csv", "a.csv", "/x\\..\\y//b.png", "a.csv/inside", "x", "..", "\ud800.obj"];
  const paths = [...layOut(given.map((path) => [path, {}])).keys()];
  assert.deepEqual(paths, ["a.csv", "2/a.csv", "3/a.csv", "x/y/b.png", "4/a.csv/inside", "2/x", "unnamed", "\ufffd.obj"]);
});

test("sh reads a command line back word for word", () => {
  const names = ["it's.csv", "a b.csv", "$(id) `id` \\ *.csv", "two\nlines.csv", "~", "模型.csv", "#1", "a=b"];
  const command = commandLine(
    { model: { name: "-out", sources: names }, options: { scale: 2, flipWinding: true, up: "y", column: { uv0: 'a "b"' } } },
    [],
    "sh",
  );
  const words = execFileSync("sh", ["-c", `meshferry() { printf '%s\\0' "$@"; }; ${command}`], { encoding: "utf8" }).split("\0");
  assert.deepEqual(words, [...names, "--scale", "2", "--flip-winding", "--column", 'uv0=a "b"', "-o", "./-out.glb", ""]);
});

test("PowerShell gets its own quotes", () => {
  const command = commandLine({ model: { name: "out", sources: ["it's ‘$x’.csv"] }, options: {} }, ["@a,b.csv"], "PowerShell");
  assert.equal(command, "meshferry 'it''s ‘‘$x’’.csv' '@a,b.csv' -o out.glb");
});

test("a role that an attribute has left stays empty, but for the position", () => {
  const captures = [{ attributes: Object.entries({ P: "position", A: "normal", B: "tangent" }).map(([name, role]) => ({ name, role })) }];
  assert.deepEqual(columnsFor([["B", "normal"]], captures), { tangent: "none", normal: "B" });
  assert.deepEqual(
    columnsFor(
      [
        ["B", "normal"],
        ["A", "tangent"],
      ],
      captures,
    ),
    { tangent: "A", normal: "B" },
  );
  assert.deepEqual(columnsFor([["P", "color0"]], captures), { color0: "P" });
});

test("a number is read as people type it, or not at all", () => {
  const read = {
    "16:9": 16 / 9,
    "4 / 3": 4 / 3,
    "４：３": 4 / 3,
    "0。5": 0.5,
    "0,01": 0.01,
    "2,54": 2.54,
    "50%": 0.5,
    "1e-3": 0.001,
    ".5": 0.5,
    "-2": -2,
  };
  assert.deepEqual(Object.fromEntries(Object.keys(read).map((typed) => [typed, parseNumber(typed)])), read);
  assert.deepEqual(
    ["1,000", "1,000.5", "1:2:3", "4:", "0x10", "2 m", "1 2", "", "%"].filter((typed) => !Number.isNaN(parseNumber(typed))),
    [],
  );
});

test("the table of clips and the clip option say the same", () => {
  const clips = [
    { name: "walk", seconds: 2 },
    { name: "a@b=c", seconds: 1 },
  ];
  const rows = rowsOf(clips, undefined);
  assert.equal(optionOf(rows), undefined);
  const option = optionOf(split(rows, rows[0]));
  assert.deepEqual(option, ["walk=walk@:1", "walk_2=walk@1:", "a@b_c=a@b=c@:"]);
  assert.deepEqual(optionOf(rowsOf(clips, option)), option);
  assert.deepEqual(
    rowsOf(clips, ["run=walk"]).map(({ name, kept }) => [name, kept]),
    [
      ["run", true],
      ["a@b=c", false],
    ],
  );
});

test("a file goes to the models that lack it, by its folders and then by the selection", () => {
  const drop = {};
  const lacking = (source, ...missingFiles) => ({ drop, model: { sources: [source] }, outcome: { result: { report: { missingFiles } } } });
  const items = [
    lacking("chair/a.obj", "C:\\art\\Diffuse.tga"),
    lacking("chair/b.obj", "C:\\art\\Diffuse.tga"),
    lacking("table/c.obj", "diffuse.png", "c.mtl"),
  ];
  const where = (paths, selected) =>
    route(paths, items, items[selected]).map(({ takers, others }) =>
      [takers, others].map((list) => list.map((item) => items.indexOf(item))),
    );
  assert.deepEqual(where(["diffuse.png"], 0), [[[0, 1], [2]]]);
  assert.deepEqual(where(["diffuse.png"]), [[[], [0, 1, 2]]]);
  assert.deepEqual(where(["maps.zip/table/diffuse.png", "maps.zip/chair/diffuse.png"], 0), [
    [[2], []],
    [[0, 1], []],
  ]);
  assert.deepEqual(where(["c.png", "other.png"], 2), []);
});

test("stored settings that are damaged, unknown or unsafe fall back to the defaults", () => {
  const defaults = { theme: "system", background: "theme", output: {}, remembered: {} };
  const unsafe = {
    version: 1,
    theme: 3,
    output: { format: "max", scale: 5 },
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
  assert.deepEqual(kinds, { geometry: 100, textures: 700, morphs: 16, animation: 50, json: 106, other: 28 });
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
