// Builds the static site into dist/.

import { execFileSync } from "node:child_process";
import { cpSync, mkdirSync, readFileSync, rmSync } from "node:fs";
import { build } from "esbuild";

process.chdir(`${import.meta.dirname}/..`);
const go = (args, env) => execFileSync("go", args, { cwd: "..", env: { ...process.env, ...env }, encoding: "utf8" }).trim();
rmSync("dist", { recursive: true, force: true });
mkdirSync("dist");
go(["build", "-trimpath", "-buildvcs=false", "-ldflags=-s -w", "-o", "web/build/meshferry.wasm", "./wasm"], { GOOS: "js", GOARCH: "wasm" });
cpSync("build/meshferry.wasm", "dist/meshferry.wasm");
const banner = { js: readFileSync(`${go(["env", "GOROOT"])}/lib/wasm/wasm_exec.js`, "utf8") };
await build({ entryPoints: ["src/engine/worker.js"], outfile: "dist/meshferry-worker.js", bundle: true, banner });
await build({ entryPoints: ["src/meshferry.js"], outfile: "dist/meshferry.js", bundle: true, format: "esm" });
