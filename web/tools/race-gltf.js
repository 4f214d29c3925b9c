// Times work on glTF against the tools that people use for it, all as JavaScript and WebAssembly in Node.
// node web/tools/race-gltf.js PEERS optimize MODEL...    against gltfpack -cc -kn -km -ke, from the same GLB
// node web/tools/race-gltf.js PEERS repack [MESHES]      against glTF-Transform, and against reading the scene as FBX
//
// PEERS is a folder in which npm has installed gltfpack and @gltf-transform/core. Each run is a fresh process, whose
// code is loaded before the clock starts. It needs `make site cli`.

import { execFileSync } from "node:child_process";
import { mkdtempSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { createRequire } from "node:module";
import { tmpdir } from "node:os";
import { basename, join, resolve } from "node:path";
import { pathToFileURL } from "node:url";
import { ROOT } from "./go.js";
import { packModule, STAGE } from "./package.js";

const RUNS = 5;
const [peers, task, ...args] = process.argv.slice(2);

/** @param {string} name */
const peer = (name) => import(pathToFileURL(createRequire(resolve(peers, "package.json")).resolve(name)).href);

/** @typedef {() => Promise<(data: Buffer<ArrayBuffer>, name: string) => Promise<number>>} Contender gives the size of its output */

/** @type {(options: object) => Contender} */
const meshferry = (options) => async () => {
  const { convert } = await import(pathToFileURL(join(STAGE, "node/meshferry.js")).href);
  await convert([new File(["v 0 0 0\nv 1 0 0\nv 0 1 0\nf 1 2 3\n"], "start.obj")]);
  return async (data, name) => (await convert([new File([data], name)], options))[0].outputs[0].size;
};

/** @type {Record<string, Contender>} */
const CONTENDERS = {
  meshferry: meshferry({}),
  "meshferry --optimize": meshferry({ optimize: true }),
  async gltfpack() {
    const { pack } = await peer("gltfpack/library.js");
    await pack(["-v"], {}).catch(() => {});
    return async (data, name) => {
      let size = 0;
      const write = (/** @type {string} */ _, /** @type {Uint8Array} */ bytes) => (size = bytes.length);
      await pack(["-i", name, "-o", "out.glb", "-cc", "-kn", "-km", "-ke"], { read: () => data, write });
      return size;
    };
  },
  async "JSON and glTF-Transform"() {
    const io = new (await peer("@gltf-transform/core")).NodeIO();
    return async (data) => {
      JSON.stringify(JSON.parse(data.toString("utf8", 20, 20 + data.readUint32LE(12))));
      return (await io.writeBinary(await io.readBinary(data))).length;
    };
  },
};

/**
 * A glTF of triangles that share nothing, each with four accessors in four views.
 * @param {number} count
 */
function manyMeshes(count) {
  const range = Array.from({ length: count }, (_, at) => at);
  const sideOf = (/** @type {number} */ at) => Math.fround(1 + at / 10000);
  const vertices = (/** @type {number} */ side) =>
    Float32Array.of(0, 0, 0, side, 0, 0, 0, side, 0, 0, 0, 1, 0, 0, 1, 0, 0, 1, 0, 0, 1, 0, 0, 1);
  const bytes = Buffer.concat(
    range.flatMap((at) => [vertices(sideOf(at)), Uint16Array.of(0, 1, 2, 0)].map(({ buffer }) => Buffer.from(buffer))),
  );
  const [offsets, lengths, types] = [
    [0, 36, 72, 96],
    [36, 36, 24, 6],
    ["VEC3", "VEC3", "VEC2", "SCALAR"],
  ];
  return JSON.stringify({
    asset: { version: "2.0" },
    scenes: [{ nodes: range }],
    nodes: range.map((at) => ({ name: `Node${at}`, mesh: at, translation: [(at % 200) * 1.5, 0, Math.floor(at / 200) * 1.5] })),
    meshes: range.map((at) => ({
      name: `Mesh${at}`,
      primitives: [{ attributes: { POSITION: 4 * at, NORMAL: 4 * at + 1, TEXCOORD_0: 4 * at + 2 }, indices: 4 * at + 3 }],
    })),
    accessors: range.flatMap((at) =>
      types.map((type, i) => ({
        ...{ bufferView: 4 * at + i, componentType: i < 3 ? 5126 : 5123, count: 3, type },
        ...(i === 0 && { min: [0, 0, 0], max: [sideOf(at), sideOf(at), 0] }),
      })),
    ),
    bufferViews: range.flatMap((at) => offsets.map((offset, i) => ({ buffer: 0, byteOffset: 104 * at + offset, byteLength: lengths[i] }))),
    buffers: [{ byteLength: bytes.length, uri: `data:application/octet-stream;base64,${bytes.toString("base64")}` }],
  });
}

/** @param {[contender: string, file: string][]} entries */
function race(entries) {
  const once = (/** @type {string[]} */ entry) =>
    JSON.parse(execFileSync(process.execPath, [import.meta.filename, peers, "once", ...entry], { encoding: "utf8" }));
  const rounds = Array.from({ length: RUNS }, () => entries.map(once));
  for (const [at, [contender, file]] of entries.entries()) {
    const { time, size } = rounds.map((round) => round[at]).sort((a, b) => a.time - b.time)[RUNS >> 1];
    console.log(`${basename(file)}, ${contender}: ${time.toFixed(0)} ms, ${size} bytes`);
  }
}

if (task === "once") {
  const [run, data] = [await CONTENDERS[args[0]](), readFileSync(args[1])];
  const start = performance.now();
  const size = await run(data, basename(args[1]));
  console.log(JSON.stringify({ time: performance.now() - start, size }));
} else {
  const folder = mkdtempSync(join(tmpdir(), "meshferry-race-"));
  /** @type {(model: string, extension: string) => string} */
  const converted = (model, extension) => {
    const output = join(folder, basename(model).replace(/\.\w+$/, extension));
    execFileSync(join(ROOT, "bin/meshferry"), [model, "-o", output], { stdio: "ignore" });
    return output;
  };
  await packModule(folder);
  if (task === "repack") {
    const source = join(folder, "many.gltf");
    writeFileSync(source, manyMeshes(Number(args[0] ?? 50000)));
    const glb = converted(source, ".glb");
    race([
      ["meshferry", glb],
      ["JSON and glTF-Transform", glb],
      ["meshferry", converted(source, ".fbx")],
    ]);
  } else {
    for (const glb of args.map((model) => converted(model, ".glb")))
      race([
        ["meshferry --optimize", glb],
        ["gltfpack", glb],
      ]);
  }
  rmSync(folder, { recursive: true });
}
