// Small models for the tests, and ways to look into a GLB.

import assert from "node:assert/strict";
import { mkdirSync, mkdtempSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { dirname, join } from "node:path";
import { zipSync } from "fflate";
import validator from "gltf-validator";
import { ROOT } from "../../tools/go.js";

export const TESTDATA = join(ROOT, "testdata");
export const fixture = (path) => readFileSync(join(TESTDATA, path));
export const IMAGE = fixture("suzanne/quadrants.png");

/** A folder that holds some files, given as { path: content }, until the test ends. */
export function folderWith(t, files = {}) {
  const folder = mkdtempSync(join(tmpdir(), "meshferry-"));
  t.after(() => rmSync(folder, { recursive: true, force: true }));
  for (const [path, content] of Object.entries(files)) {
    mkdirSync(dirname(join(folder, path)), { recursive: true });
    writeFileSync(join(folder, path), content);
  }
  return folder;
}

/** A capture of a square that faces +z, with two attributes that could each be its UVs. */
export function squareCsv(side = 1) {
  const corners = [
    [0, 0],
    [1, 0],
    [1, 1],
    [0, 1],
  ];
  const rows = [0, 1, 2, 0, 2, 3].map((index, row) => {
    const [x, y] = corners[index];
    return `${row}, ${index}, ${[x * side, y * side, 0, 0, 0, 1, x, y, x / 4, y / 4].map((value) => value.toFixed(2)).join(", ")}\n`;
  });
  return `VTX, IDX, POSITION.x, POSITION.y, POSITION.z, NORMAL.x, NORMAL.y, NORMAL.z, TEXCOORD0.x, TEXCOORD0.y, TEXCOORD1.x, TEXCOORD1.y\n${rows.join("")}`;
}

export const BROKEN_CSV = squareCsv().replace("1, 1, 1.00", "1, 1, banana");

/** An OBJ and its MTL, which names an image. */
export const texturedObj = (stem, image, { object = stem, material = "paint" } = {}) => ({
  [`${stem}.obj`]: `mtllib ${stem.split("/").at(-1)}.mtl\no ${object}\nv 0 0 0\nv 1 0 0\nv 0 1 0\nvt 0 0\nvt 1 0\nvt 0 1\nusemtl ${material}\nf 1/1 2/2 3/3\n`,
  [`${stem}.mtl`]: `newmtl ${material}\nmap_Kd ${image}\n`,
});

export const jsonOf = (glb) => JSON.parse(Buffer.from(glb.subarray(20, 20 + Buffer.from(glb).readUint32LE(12))).toString());

/** The values of a float attribute of the first primitive. */
export function attributeOf(glb, semantic) {
  const { meshes, accessors, bufferViews } = jsonOf(glb);
  const { bufferView, byteOffset = 0, count, type } = accessors[meshes[0].primitives[0].attributes[semantic]];
  const width = Number(type.at(-1));
  const { byteOffset: viewOffset = 0, byteStride = 4 * width } = bufferViews[bufferView];
  const bytes = Buffer.from(glb);
  const start = 28 + bytes.readUint32LE(12) + viewOffset + byteOffset;
  return Array.from({ length: count * width }, (_, at) =>
    bytes.readFloatLE(start + Math.floor(at / width) * byteStride + 4 * (at % width)),
  );
}

/** The largest x of the first primitive. */
export const widthOf = (glb) => Math.max(...attributeOf(glb, "POSITION").filter((_, at) => at % 3 === 0));

/** Fails on any error that the Khronos validator finds. `others` has the side files by name. */
export async function assertValid(data, label = "the model", others = {}) {
  const externalResourceFunction = async (uri) => new Uint8Array(others[decodeURIComponent(uri)]);
  const { issues } = await validator.validateBytes(new Uint8Array(data), { externalResourceFunction });
  const errors = issues.messages.filter(({ severity }) => severity === 0).map(({ code, pointer }) => `${code} at ${pointer}`);
  assert.deepEqual(errors.slice(0, 5), [], `${label} is not valid`);
}

/** A PNG that differs from IMAGE and from those with other marks, by bytes after its end. */
export const markedImage = (mark) => Buffer.concat([IMAGE, Buffer.from(`<${mark}>`)]);

/** For each material of a GLB, the mark of the image in a slot: "" for one without, and null for no image. */
export function marksOf(glb, slot = "baseColor") {
  const { materials = [], textures, images, bufferViews } = jsonOf(glb);
  const bytes = Buffer.from(glb);
  return materials.map((material) => {
    const texture = material[`${slot}Texture`] ?? material.pbrMetallicRoughness?.[`${slot}Texture`];
    if (!texture) return null;
    const { byteOffset = 0, byteLength } = bufferViews[images[textures[texture.index].source].bufferView];
    const start = 28 + bytes.readUint32LE(12) + byteOffset;
    return /<(\w+)>$/.exec(bytes.toString("latin1", start, start + byteLength))?.[1] ?? "";
  });
}

/** The largest u of the first primitive. */
export const widestU = (glb) => Math.max(...attributeOf(glb, "TEXCOORD_0").filter((_, at) => at % 2 === 0));

export const zipOf = (files) => zipSync(Object.fromEntries(Object.entries(files).map(([name, content]) => [name, Buffer.from(content)])));

/** Captures of squares of rising size. */
export const squares = (count, stem = "draw") =>
  Object.fromEntries(Array.from({ length: count }, (_, at) => [`${stem}${String(at).padStart(5, "0")}.csv`, squareCsv(at + 1)]));
