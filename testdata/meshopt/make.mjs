// Writes streams.json: small streams from meshoptimizer's encoder, with what its decoder makes of each.
// Usage: node testdata/meshopt/make.mjs, after npm install in web/
import { writeFileSync } from "node:fs";
import { MeshoptDecoder as decoder, MeshoptEncoder as encoder } from "../../web/node_modules/meshoptimizer/index.js";

await Promise.all([decoder.ready, encoder.ready]);

let state = 1;
const random = () => (state = (state * 48271) % 2147483647) / 2147483647;
/** @type {(Type: any, length: number, value: (i: number) => number) => any} */
const fill = (Type, length, value) => Type.from({ length }, (_, i) => value(i));
/** @param {ArrayBufferView} array */
const bytesOf = (array) => Buffer.from(array.buffer, array.byteOffset, array.byteLength);

/** @type {object[]} */
const streams = [];
/** @type {(name: string, array: ArrayBufferView, stride: number, mode: string, filter?: string, version?: number) => void} */
function add(name, array, stride, mode, filter = "NONE", version = 0) {
  const count = array.byteLength / stride;
  const encoded =
    mode === "ATTRIBUTES"
      ? encoder.encodeVertexBufferLevel(bytesOf(array), count, stride, 3, version)
      : encoder.encodeGltfBuffer(bytesOf(array), count, stride, mode);
  const decoded = Buffer.alloc(array.byteLength);
  // Plain attributes must come back as they were. (The decoder of 1.0.1 gets "shorts 1" wrong.)
  if (mode === "ATTRIBUTES" && filter === "NONE") bytesOf(array).copy(decoded);
  else decoder.decodeGltfBuffer(decoded, count, stride, encoded, mode, filter);
  const [encodedText, decodedText] = [encoded, decoded].map((bytes) => bytesOf(bytes).toString("base64"));
  streams.push({ name, mode, filter, count, stride, encoded: encodedText, decoded: decodedText });
}

/** @param {number} width */
function units(width, used = width) {
  const values = fill(Float32Array, 40 * width, () => random() - 0.5);
  for (let at = 0; at < values.length; at += width) {
    const length = Math.hypot(...values.subarray(at, at + used));
    for (let i = 0; i < used; i++) values[at + i] /= length;
  }
  return values;
}

for (const version of [0, 1]) {
  const bytes = fill(Uint8Array, 4 * 300, (i) => [7, i >> 5, (i >> 2) * 3 + random() * 4, random() * 256][i % 4]);
  add(`bytes ${version}`, bytes, 4, "ATTRIBUTES", "NONE", version);
  add(`shorts ${version}`, fill(Uint16Array, 400, (i) => 250 + i * 20), 8, "ATTRIBUTES", "NONE", version);
}
add("shifted bits", fill(Uint32Array, 200, () => 0x5a5a5a5a ^ ((random() * 256) << 5)), 4, "ATTRIBUTES", "NONE", 1);
add("wide", fill(Uint8Array, 48 * 170, (i) => (i % 61 ? 0 : i >> 8)), 48, "ATTRIBUTES");
for (const [stride, bits] of [[4, 8], [8, 12]]) {
  add(`normals ${bits}`, encoder.encodeFilterOct(units(4, 3), 40, stride, bits), stride, "ATTRIBUTES", "OCTAHEDRAL");
  const colours = fill(Float32Array, 160, random);
  add(`colours ${bits}`, encoder.encodeFilterColor(colours, 40, stride, bits - 1), stride, "ATTRIBUTES", "COLOR", 1);
}
add("rotations", encoder.encodeFilterQuat(units(4), 40, 8, 12), 8, "ATTRIBUTES", "QUATERNION");
add("floats", encoder.encodeFilterExp(units(3), 40, 12, 15), 12, "ATTRIBUTES", "EXPONENTIAL");
const grid = fill(Array, 60, (i) => i).flatMap((i) => [i, i + 1, i + 20, i + 1, i + 21, i + 20]);
const soup = fill(Array, 90, () => random() * 40);
add("triangles", Uint16Array.from([0, 1, 2, 2, 1, 3, 4, 5, 6, 0, 1, 2, ...grid, ...soup]), 2, "TRIANGLES");
add("far triangles", fill(Uint32Array, 30, () => random() * 1e8), 4, "TRIANGLES");
add("lines", fill(Uint32Array, 60, (i) => (i % 2) * 70000 + i), 4, "INDICES");

const lines = streams.map((stream) => JSON.stringify(stream));
writeFileSync(new URL("streams.json", import.meta.url), `[\n${lines.join(",\n")}\n]\n`);
