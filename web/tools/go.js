import { execFileSync } from "node:child_process";
import { readFileSync } from "node:fs";
import { basename, join } from "node:path";
import { tune } from "./wasm/tune.js";

export const ROOT = join(import.meta.dirname, "../..");
export const WEB = join(ROOT, "web");
export const COMMAND = "./core/cmd/meshferry";
export const WASM_TARGET = { GOOS: "js", GOARCH: "wasm" };

/** The release that the wasm rewriter knows. Another patch of it will do; for any other Go, go fetches this one. */
const PINNED = "go1.26.8";
const installed = execFileSync("go", ["env", "GOVERSION"], { cwd: ROOT, encoding: "utf8" });
export const GOTOOLCHAIN = installed.startsWith(PINNED.replace(/\d+$/, "")) ? installed.trim().split(" ")[0] : PINNED;

/**
 * Runs the go command at the top of the repository and returns what it prints.
 * @param {string[]} args
 * @param {Record<string, string>} [env]
 */
export function go(args, env) {
  return execFileSync("go", args, {
    cwd: ROOT,
    env: { ...process.env, GOTOOLCHAIN, ...env },
    encoding: "utf8",
    stdio: ["ignore", "pipe", "inherit"],
  }).trim();
}

/**
 * Builds a Go program as WebAssembly, as it is shipped.
 * @param {string} program
 */
export function buildWasm(program) {
  // It stays there, so that go finds it up to date the next time.
  const built = join(WEB, "build", `${basename(program)}.wasm`);
  go(["build", "-trimpath", "-buildvcs=false", "-ldflags=-s -w", "-o", built, program], WASM_TARGET);
  return tune(readFileSync(built));
}

/** The script that such a program needs in front of it. */
export const goRuntime = () => readFileSync(join(go(["env", "GOROOT"]), "lib/wasm/wasm_exec.js"), "utf8");

/**
 * What makes Node run a Go program that was built for js/wasm.
 * @param {string} program
 */
export const nodeArguments = (program) => ["--stack-size=8192", join(go(["env", "GOROOT"]), "lib/wasm/wasm_exec_node.js"), program];
