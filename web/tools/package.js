// Makes the npm package from a built site.

import { execFileSync } from "node:child_process";
import { cpSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { join, resolve } from "node:path";
import { build } from "esbuild";
import { buildWasm, COMMAND, goRuntime, ROOT, WASM_TARGET, WEB } from "./go.js";
import { goNotices, noticesText } from "./notices.js";

export const STAGE = join(WEB, "build/package");
const BROWSER_FILES = ["meshferry.js", "meshferry.d.ts", "meshferry-worker.js", "meshferry.wasm"];

const { name, version, description, license, engines } = JSON.parse(readFileSync(join(WEB, "package.json"), "utf8"));

export { name, version };

const MANIFEST = {
  ...{ name, version, description, license, engines },
  type: "module",
  main: "meshferry.js",
  types: "meshferry.d.ts",
  bin: { meshferry: "node/command.js" },
  exports: {
    ".": { types: "./meshferry.d.ts", node: "./node/meshferry.js", development: "./meshferry.jsx", default: "./meshferry.js" },
    "./*": "./*",
  },
};

/** @type {(entry: string, file: string, banner?: string) => Promise<unknown>} */
const bundleForNode = (entry, file, banner = "") =>
  build({
    absWorkingDir: WEB,
    entryPoints: [entry],
    outfile: join(STAGE, "node", file),
    bundle: true,
    platform: "node",
    format: "esm",
    banner: { js: banner },
  });

/** @param {string} destination the folder that gets the tarball */
export async function packModule(destination) {
  rmSync(STAGE, { recursive: true, force: true });
  for (const file of BROWSER_FILES) cpSync(join(WEB, "dist", file), join(STAGE, file));
  // Vite's dev server copies a .js dependency into its cache, away from the wasm and the worker. A .jsx stays in place.
  cpSync(join(STAGE, "meshferry.js"), join(STAGE, "meshferry.jsx"));
  await bundleForNode("src/meshferry.js", "meshferry.js");
  await bundleForNode("src/engine/worker.js", "worker.js", goRuntime());
  await bundleForNode("src/node/command.js", "command.js", `#!/usr/bin/env node\n${goRuntime()}`);
  writeFileSync(join(STAGE, "node/command.wasm"), buildWasm(COMMAND));

  cpSync(join(ROOT, "LICENSE"), join(STAGE, "LICENSE"));
  cpSync(join(ROOT, "docs/npm.md"), join(STAGE, "README.md"));
  writeFileSync(
    join(STAGE, "NOTICES.txt"),
    noticesText([...new Map([...goNotices("./wasm", WASM_TARGET), ...goNotices(COMMAND, WASM_TARGET)])]),
  );
  writeFileSync(join(STAGE, "package.json"), JSON.stringify(MANIFEST, null, 2));
  execFileSync("npm", ["pack", "--silent", "--pack-destination", resolve(destination)], { cwd: STAGE });
  return join(destination, `${name}-${version}.tgz`);
}
