// Prints what each Go package adds to the gzipped wasm.

import { readFileSync } from "node:fs";
import { join } from "node:path";
import { gzipSync } from "node:zlib";
import { go, WASM_TARGET, WEB } from "./go.js";
import { Cursor, SECTION, sectionsOf } from "./wasm/binary.js";

const FUNCTION_NAMES = 1;
const LEAST_LISTED = 5000;

/** @param {Buffer[]} parts */
const gzipped = (...parts) => gzipSync(Buffer.concat(parts), { level: 9 }).length;

/** The shipped module has no names, so they come from a build that keeps them. Its functions are in the same order. */
function functionNames() {
  const named = join(WEB, "build/named.wasm");
  go(["build", "-trimpath", "-buildvcs=false", "-o", named, "./wasm"], WASM_TARGET);
  for (const { id, bytes } of sectionsOf(readFileSync(named))) {
    const section = new Cursor(bytes);
    if (id !== SECTION.custom || section.block().toString() !== "name") continue;
    section.expect(FUNCTION_NAMES);
    const names = new Cursor(section.block());
    return Array.from({ length: names.number() }, () => {
      names.number();
      return names.block().toString();
    });
  }
  throw new Error("the module has no names");
}

/** Returns the function that finds a package by a function's name, in which the linker has "_" for most signs. */
function packageFinder() {
  const paths = go(["list", "-deps", "./wasm"], WASM_TARGET)
    .split("\n")
    .sort((a, b) => b.length - a.length);
  const starts = paths.map((path) => `${path.replace(/[^\w.]/g, "_")}.`);
  return (/** @type {string} */ name) => paths[starts.findIndex((start) => name.startsWith(start))] ?? "(other)";
}

const module = readFileSync(join(WEB, "dist/meshferry.wasm"));
const code = sectionsOf(module).find(({ id }) => id === SECTION.code)?.bytes ?? Buffer.of(0);
const [bodies, names, packageOf] = [new Cursor(code), functionNames(), packageFinder()];
/** @type {Map<string, Buffer[]>} */
const byPackage = new Map();
for (const name of names.slice(-bodies.number())) {
  const path = packageOf(name).replace(/^github\.com\/(meshferry\/meshferry\/(core\/internal\/)?)?/, "");
  if (!byPackage.has(path)) byPackage.set(path, []);
  byPackage.get(path)?.push(bodies.block());
}

// Packages compress better together than apart, so each gets its share of the whole.
const apart = [...byPackage].map(([path, parts]) => ({ path, bytes: gzipped(Buffer.concat(parts)) })).sort((a, b) => b.bytes - a.bytes);
const [total, codeBytes] = [gzipped(module), gzipped(code)];
const share = codeBytes / apart.reduce((sum, { bytes }) => sum + bytes, 0);
const listed = apart.map(({ path, bytes }) => ({ path, bytes: Math.round(bytes * share) })).filter(({ bytes }) => bytes >= LEAST_LISTED);
for (const { path, bytes } of [
  ...listed,
  { path: "smaller packages", bytes: codeBytes - listed.reduce((sum, row) => sum + row.bytes, 0) },
  { path: "data: strings, tables and types", bytes: total - codeBytes },
  { path: "total", bytes: total },
]) {
  console.log(bytes.toLocaleString("en").padStart(10), path);
}
