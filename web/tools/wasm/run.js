// Runs a Go program that was built for js/wasm, with its jumps as the site has them: go test -exec 'node run.js'.

import { spawnSync } from "node:child_process";
import { readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { go } from "../go.js";
import { KNOWN_GO, tune } from "./tune.js";

const [program, ...args] = process.argv.slice(2);
const module = readFileSync(program);
// Tests report failures by file and line, so they keep their tables.
writeFileSync(`${program}.tuned`, KNOWN_GO.test(go(["env", "GOVERSION"])) ? tune(module, { tracebacks: true }) : module);

const runner = join(go(["env", "GOROOT"]), "lib/wasm/wasm_exec_node.js");
// Go's runner refuses an environment of more than a few kilobytes.
const { status } = spawnSync(process.execPath, ["--stack-size=8192", runner, `${program}.tuned`, ...args], { stdio: "inherit", env: {} });
process.exitCode = status ?? 1;
