// glTF files that use an extension, each a square that faces +z.

import { readFileSync } from "node:fs";
import { createRequire } from "node:module";
import { compileFunction } from "node:vm";
import { MeshoptEncoder } from "meshoptimizer";
import { WEB } from "../../tools/go.js";

const POSITIONS = Float32Array.of(0, 0, 0, 1, 0, 0, 1, 1, 0, 0, 0, 0, 1, 1, 0, 0, 1, 0);
const ACCESSOR = { componentType: 5126, type: "VEC3", count: 6, min: [0, 0, 0], max: [1, 1, 0] };
const PLAIN = new Uint8Array(POSITIONS.buffer);

const buffer = (bytes) => ({
  byteLength: bytes.length,
  uri: `data:application/octet-stream;base64,${Buffer.from(bytes).toString("base64")}`,
});

function square(extension, { primitive, ...parts }) {
  return JSON.stringify({
    asset: { version: "2.0" },
    extensionsUsed: [extension],
    extensionsRequired: [extension],
    scene: 0,
    scenes: [{ nodes: [0] }],
    nodes: [{ mesh: 0 }],
    meshes: [{ primitives: [{ attributes: { POSITION: 0 }, ...primitive }] }],
    accessors: [{ ...ACCESSOR, bufferView: 0 }],
    bufferViews: [{ buffer: 0, byteLength: PLAIN.length }],
    buffers: [buffer(PLAIN)],
    ...parts,
  });
}

export function dracoSquare(damage = (bytes) => bytes) {
  const path = `${WEB}/node_modules/three/examples/jsm/libs/draco/gltf/draco_encoder.js`;
  const load = compileFunction(`${readFileSync(path, "utf8")}; return DracoEncoderModule();`, ["require", "__dirname"]);
  const draco = load(createRequire(path), WEB);
  const [mesh, builder, encoded] = [new draco.Mesh(), new draco.MeshBuilder(), new draco.DracoInt8Array()];
  builder.AddFacesToMesh(mesh, 2, Uint32Array.of(0, 1, 2, 3, 4, 5));
  const POSITION = builder.AddFloatAttributeToMesh(mesh, draco.POSITION, 6, 3, POSITIONS);
  const length = new draco.Encoder().EncodeMeshToDracoBuffer(mesh, encoded);
  const bytes = damage(Uint8Array.from({ length }, (_, at) => encoded.GetValue(at)));
  return square("KHR_draco_mesh_compression", {
    primitive: { indices: 1, extensions: { KHR_draco_mesh_compression: { bufferView: 0, attributes: { POSITION } } } },
    accessors: [
      { ...ACCESSOR, count: 4 },
      { componentType: 5123, type: "SCALAR", count: 6 },
    ],
    bufferViews: [{ buffer: 0, byteLength: bytes.length }],
    buffers: [buffer(bytes)],
  });
}

export async function meshoptSquare() {
  await MeshoptEncoder.ready;
  const bytes = MeshoptEncoder.encodeGltfBuffer(PLAIN, 6, 12, "ATTRIBUTES");
  const stored = { buffer: 0, byteLength: bytes.length, byteStride: 12, count: 6, mode: "ATTRIBUTES" };
  return square("EXT_meshopt_compression", {
    bufferViews: [{ buffer: 1, byteLength: PLAIN.length, byteStride: 12, extensions: { EXT_meshopt_compression: stored } }],
    buffers: [buffer(bytes), { byteLength: PLAIN.length, extensions: { EXT_meshopt_compression: { fallback: true } } }],
  });
}

/** Its image is only the signature of a KTX2 file, which is enough, as nothing decodes it. */
export const ktx2Square = () =>
  square("KHR_texture_basisu", {
    primitive: { material: 0 },
    materials: [{ pbrMetallicRoughness: { baseColorTexture: { index: 0 } } }],
    textures: [{ extensions: { KHR_texture_basisu: { source: 0 } } }],
    images: [{ uri: `data:image/ktx2;base64,${Buffer.from("\xabKTX 20\xbb\r\n\x1a\n", "latin1").toString("base64")}` }],
  });

/** Red, with a variant that makes it green. */
export const variantSquare = () =>
  square("KHR_materials_variants", {
    extensionsRequired: undefined,
    extensions: { KHR_materials_variants: { variants: [{ name: "Spring" }] } },
    primitive: { material: 0, extensions: { KHR_materials_variants: { mappings: [{ material: 1, variants: [0] }] } } },
    materials: [
      [1, 0, 0, 1],
      [0, 1, 0, 1],
    ].map((baseColorFactor) => ({ pbrMetallicRoughness: { baseColorFactor, metallicFactor: 0 } })),
  });
