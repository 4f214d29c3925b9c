// Finds the Chromium that the tests drive. Run as a script, it installs one if there is none.

import { execFileSync } from "node:child_process";
import { existsSync, readFileSync } from "node:fs";
import { delimiter, join } from "node:path";
import { chromium } from "playwright-core";
import { WEB } from "./go.js";

export function findChromium() {
  if (process.env.CHROMIUM) return process.env.CHROMIUM;
  const onPath = (process.env.PATH ?? "").split(delimiter).map((folder) => join(folder, "chromium"));
  return [...onPath, chromium.executablePath()].find(existsSync);
}

/** @param {string[]} command */
const run = (...command) =>
  execFileSync(command[0], command.slice(1), { stdio: "inherit", env: { ...process.env, DEBIAN_FRONTEND: "noninteractive" } });

function install() {
  // Ubuntu has /etc/debian_version too, but its chromium package is only a pointer to a snap.
  const isDebian = existsSync("/etc/os-release") && /^ID=debian$/m.test(readFileSync("/etc/os-release", "utf8"));
  if (isDebian && process.getuid?.() === 0) {
    run("apt-get", "update", "-qq");
    run("apt-get", "install", "-y", "-qq", "--no-install-recommends", "chromium", "fonts-dejavu-core");
  } else {
    run(process.execPath, join(WEB, "node_modules/playwright-core/cli.js"), "install", "--no-shell", "chromium");
  }
}

if (process.argv[1] === import.meta.filename && !findChromium()) {
  try {
    install();
  } catch {
    console.error(
      "The browser tests need Chromium, and it could not be installed. Put chromium on PATH, or set CHROMIUM to the path of Chromium or Chrome.",
    );
    process.exitCode = 1;
  }
}
