// Packs a built site, the module and the command into dist/ at the top of the repository.

import { mkdirSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { zipSync } from "fflate";
import { filesIn } from "./files.js";
import { COMMAND, go, ROOT, WEB } from "./go.js";
import { goNotices, noticesText } from "./notices.js";
import { name, packModule, version } from "./package.js";

const SITE = join(WEB, "dist");
const OUT = join(ROOT, "dist");
const SYSTEMS = { linux: "linux", macos: "darwin", windows: "windows" };

function packSite() {
  const files = Object.fromEntries(filesIn(SITE).map((path) => [path, readFileSync(join(SITE, path))]));
  writeFileSync(join(OUT, `${name}-site-${version}.zip`), zipSync(files));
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
await packModule(OUT);
packCommands();
console.log(
  filesIn(OUT)
    .map((file) => `dist/${file}`)
    .join("\n"),
);
