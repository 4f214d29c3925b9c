// Runs a Go program that was built for js/wasm, with its jumps as the site has them: go test -exec 'node run.js'.

import { spawnSync } from "node:child_process";
import { readFileSync, writeFileSync } from "node:fs";
import { nodeArguments } from "../go.js";
import { tune } from "./tune.js";

const [program, ...args] = process.argv.slice(2);
const module = readFileSync(program);
// Tests report failures by file and line, so they keep their tables.
writeFileSync(`${program}.tuned`, tune(module, { tracebacks: true }));

// Go's runner refuses an environment of more than a few kilobytes.
const { status } = spawnSync(process.execPath, [...nodeArguments(`${program}.tuned`), ...args], { stdio: "inherit", env: {} });
process.exitCode = status ?? 1;
