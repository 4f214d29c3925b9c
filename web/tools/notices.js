// Gathers the licences of all that a build contains.

import { readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { go, ROOT, WEB } from "./go.js";

const LICENCE_FILE = /^(licen[cs]e|copying|notice|patents)/i;
const RULE = "=".repeat(78);

/** @typedef {[title: string, text: string]} Notice */

/** @param {string} folder */
function licenceIn(folder) {
  const names = readdirSync(folder).filter((name) => LICENCE_FILE.test(name));
  if (names.length === 0) throw new Error(`${folder} has no licence file`);
  return names.map((name) => readFileSync(join(folder, name), "utf8").trim()).join("\n\n");
}

/**
 * The Go runtime, and the modules that a program imports.
 * @param {string} program
 * @param {Record<string, string>} [target]
 * @returns {Notice[]}
 */
export function goNotices(program, target) {
  const template = "{{with .Module}}{{if not .Main}}{{.Path}} {{.Version}}\t{{.Dir}}{{end}}{{end}}";
  const modules = new Set(go(["list", "-deps", "-f", template, program], target).split("\n").filter(Boolean));
  // Some distributions move Go's licence out of GOROOT. The Go project's modules have the same one.
  const runtime = licenceIn(go(["list", "-m", "-f", "{{.Dir}}", "golang.org/x/text"]));
  return [
    [`The Go runtime and standard library, ${go(["env", "GOVERSION"])}`, runtime],
    ...[...modules].sort().map((line) => {
      const [title, folder] = line.split("\t");
      return /** @type {Notice} */ ([title, licenceIn(folder)]);
    }),
  ];
}

/**
 * The npm packages that some bundled files came from.
 * @param {string[]} inputs paths below web/
 * @returns {Notice[]}
 */
export function npmNotices(inputs) {
  const folders = new Set(inputs.flatMap((path) => /^.*node_modules\/(@[^/]+\/)?[^/]+/.exec(path)?.[0] ?? []));
  return [...folders].sort().map((folder) => {
    const { name, version } = JSON.parse(readFileSync(join(WEB, folder, "package.json"), "utf8"));
    return [`${name} ${version}`, licenceIn(join(WEB, folder))];
  });
}

/**
 * The libraries that three carries without their licence files. Their own packages are installed for those.
 * @returns {Notice[]}
 */
export function decoderNotices() {
  /** @param {string} name */
  const licenceOf = (name) => licenceIn(join(WEB, "node_modules", name));
  const apache = licenceOf("@google/model-viewer");
  return [
    ["Draco decoder, as part of three", `Copyright The Draco Authors\n\n${apache}`],
    ...["fflate", "ktx-parse", "meshoptimizer", "zstddec"].map(
      (name) => /** @type {Notice} */ ([`${name}, as part of three`, licenceOf(name)]),
    ),
  ];
}

/** @param {Notice[]} notices */
export function noticesText(notices) {
  const all = [["meshferry", licenceIn(ROOT)], ...notices];
  return all.map(([title, text]) => `${RULE}\n${title}\n${RULE}\n\n${text}\n`).join("\n");
}
