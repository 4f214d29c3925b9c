// Shows what rewriting the wasm gains: the readers' benchmarks as Go builds them, and as the site has them.

import { execFileSync } from "node:child_process";
import { mkdirSync, readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { gzipSync } from "node:zlib";
import { go, nodeArguments, ROOT, WASM_TARGET, WEB } from "../go.js";
import { tune } from "./tune.js";

const PACKAGES = [
  "core/internal/base/textscan",
  "core/internal/codec/inflate",
  "core/internal/format/obj",
  "core/internal/format/fbx/read",
];

/**
 * @param {string} program
 * @param {string} folder
 * @returns {Map<string, number>} milliseconds by benchmark
 */
function measure(program, folder) {
  const args = [...nodeArguments(program), "-test.run=^$", "-test.bench=."];
  const printed = execFileSync(process.execPath, args, { cwd: join(ROOT, folder), env: {}, encoding: "utf8" });
  return new Map([...printed.matchAll(/^Benchmark(\S+)\s+\d+\s+([\d.]+) ns/gm)].map(([, name, time]) => [name, Number(time) / 1e6]));
}

mkdirSync(join(WEB, "build"), { recursive: true });
const [plain, tuned] = ["plain", "tuned"].map((name) => join(WEB, `build/bench-${name}.wasm`));
for (const folder of PACKAGES) {
  go(["test", "-c", "-ldflags=-s -w", "-o", plain, `./${folder}`], WASM_TARGET);
  writeFileSync(tuned, tune(readFileSync(plain), { tracebacks: true }));
  const [before, after] = [plain, tuned].map((program) => measure(program, folder));
  for (const [name, time] of before) {
    const faster = after.get(name) ?? NaN;
    console.log(
      `${folder} ${name}: ${time.toPrecision(3)} ms plain, ${faster.toPrecision(3)} ms rewritten, ${(time / faster).toFixed(2)} times as fast`,
    );
  }
}

go(["build", "-trimpath", "-ldflags=-s -w", "-o", plain, "./wasm"], WASM_TARGET);
const [large, small] = [readFileSync(plain), tune(readFileSync(plain))].map((module) => gzipSync(module, { level: 9 }).length);
console.log(`The converter, gzipped: ${large} bytes plain, ${small} rewritten`);
