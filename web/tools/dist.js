// Packs a built site, the module and the command into dist/ at the top of the repository.

import { execFileSync } from "node:child_process";
import { cpSync, mkdirSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { zipSync } from "fflate";
import { filesIn } from "./files.js";
import { go, ROOT, WASM_TARGET, WEB } from "./go.js";
import { goNotices, noticesText } from "./notices.js";

const SITE = join(WEB, "dist");
const OUT = join(ROOT, "dist");
const COMMAND = "./core/cmd/meshferry";
const MODULE_FILES = ["meshferry.js", "meshferry.d.ts", "meshferry-worker.js", "meshferry.wasm"];
const SYSTEMS = { linux: "linux", macos: "darwin", windows: "windows" };

const { name, version, description, license } = JSON.parse(readFileSync(join(WEB, "package.json"), "utf8"));

function packSite() {
  const files = Object.fromEntries(filesIn(SITE).map((path) => [path, readFileSync(join(SITE, path))]));
  writeFileSync(join(OUT, `${name}-site-${version}.zip`), zipSync(files));
}

function packModule() {
  const folder = join(WEB, "build/package");
  rmSync(folder, { recursive: true, force: true });
  for (const file of MODULE_FILES) cpSync(join(SITE, file), join(folder, file));
  cpSync(join(ROOT, "LICENSE"), join(folder, "LICENSE"));
  cpSync(join(ROOT, "docs/hosting.md"), join(folder, "README.md"));
  writeFileSync(join(folder, "NOTICES.txt"), noticesText(goNotices("./wasm", WASM_TARGET)));
  const exports = { ".": { types: "./meshferry.d.ts", default: "./meshferry.js" }, "./*": "./*" };
  const manifest = { name, version, description, license, type: "module", main: "meshferry.js", types: "meshferry.d.ts", exports };
  writeFileSync(join(folder, "package.json"), JSON.stringify(manifest, null, 2));
  execFileSync("npm", ["pack", "--silent", "--pack-destination", OUT], { cwd: folder });
}

function packCommands() {
  const notices = [];
  for (const [system, GOOS] of Object.entries(SYSTEMS)) {
    for (const GOARCH of ["amd64", "arm64"]) {
      const program = join(OUT, `${name}-${system}-${GOARCH}${system === "windows" ? ".exe" : ""}`);
      go(["build", "-trimpath", "-ldflags=-s -w", "-o", program, COMMAND], { GOOS, GOARCH, CGO_ENABLED: "0" });
    }
    notices.push(...goNotices(COMMAND, { GOOS }));
  }
  writeFileSync(join(OUT, "NOTICES.txt"), noticesText([...new Map(notices)]));
}

rmSync(OUT, { recursive: true, force: true });
mkdirSync(OUT);
packSite();
packModule();
packCommands();
console.log(
  filesIn(OUT)
    .map((file) => `dist/${file}`)
    .join("\n"),
);
