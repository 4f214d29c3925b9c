// Prints the Khronos validator's errors for every .glb and .gltf in a folder: node validate.mjs FOLDER
import { readFile, readdir } from "node:fs/promises";
import { createRequire } from "node:module";
import { join } from "node:path";

const validator = createRequire(new URL("../../web/", import.meta.url))("gltf-validator");
const folder = process.argv[2];
const read = async (name) => new Uint8Array(await readFile(join(folder, name)));

for (const name of (await readdir(folder)).filter((name) => /\.(glb|gltf)$/.test(name))) {
  const externalResourceFunction = (uri) => read(decodeURIComponent(uri));
  const { issues } = await validator.validateBytes(await read(name), { maxIssues: 0, externalResourceFunction });
  for (const { severity, code, pointer, message } of issues.messages) {
    if (severity === 0) console.log(`${name}: ${code} at ${pointer}: ${message}`);
  }
}
