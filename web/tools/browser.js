// Finds the browsers that the tests drive. Run as a script, it installs those that are not there.

import { execFileSync } from "node:child_process";
import { existsSync, readFileSync } from "node:fs";
import { delimiter, join } from "node:path";
import { chromium } from "playwright-core";
import { WEB } from "./go.js";

/** @param {string} program */
const onPath = (program) => (process.env.PATH ?? "").split(delimiter).map((folder) => join(folder, program));

export const findChromium = () => process.env.CHROMIUM || [...onPath("chromium"), chromium.executablePath()].find(existsSync);

export const findFirefox = () =>
  process.env.FIREFOX ||
  [...onPath("firefox-esr"), ...onPath("firefox"), "/Applications/Firefox.app/Contents/MacOS/firefox"].find(existsSync);

/** @param {string[]} command */
const run = (...command) =>
  execFileSync(command[0], command.slice(1), { stdio: "inherit", env: { ...process.env, DEBIAN_FRONTEND: "noninteractive" } });

/**
 * @param {string[]} packages
 * @returns {boolean} whether this is a system on which it could
 */
function installFromDebian(...packages) {
  // Ubuntu has /etc/debian_version too, but its browsers' packages are only pointers to snaps.
  const isDebian = existsSync("/etc/os-release") && /^ID=debian$/m.test(readFileSync("/etc/os-release", "utf8"));
  if (!isDebian || process.getuid?.() !== 0) return false;
  run("apt-get", "update", "-qq");
  run("apt-get", "install", "-y", "-qq", "--no-install-recommends", ...packages);
  return true;
}

/** @type {Record<string, { find: () => string | undefined, install: () => unknown }>} */
const BROWSERS = {
  chromium: {
    find: findChromium,
    install: () =>
      installFromDebian("chromium", "fonts-dejavu-core") ||
      run(process.execPath, join(WEB, "node_modules/playwright-core/cli.js"), "install", "--no-shell", "chromium"),
  },
  firefox: { find: findFirefox, install: () => installFromDebian("firefox-esr") },
};

if (process.argv[1] === import.meta.filename) {
  const name = process.argv[2] ?? "chromium";
  const { find, install } = BROWSERS[name];
  try {
    if (!find()) install();
  } catch {
    // The installer has said why.
  }
  if (!find()) {
    console.error(`These tests need ${name}, and it could not be installed. Put it on PATH, or set ${name.toUpperCase()} to its path.`);
    process.exitCode = 1;
  }
}
