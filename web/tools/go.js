import { execFileSync } from "node:child_process";
import { join } from "node:path";

export const ROOT = join(import.meta.dirname, "../..");
export const WEB = join(ROOT, "web");
export const WASM_TARGET = { GOOS: "js", GOARCH: "wasm" };

/**
 * Runs the go command at the top of the repository and returns what it prints.
 * @param {string[]} args
 * @param {Record<string, string>} [env]
 */
export function go(args, env) {
  return execFileSync("go", args, { cwd: ROOT, env: { ...process.env, ...env }, encoding: "utf8", stdio: ["ignore", "pipe", "inherit"] }).trim();
}
