// Shapes that are made in code, and npm's draco3d to encode and decode them.
import { createHash } from "node:crypto";
import { createRequire } from "node:module";
import { resolve } from "node:path";

const TURN = 2 * Math.PI;
const noise = (n) => (Math.imul(n ^ (n >>> 3), 0x9e3779b1) >>> 8) / 2 ** 24;

/** A bumpy torus with UV seams and a hard edge. `holes` is the share of its quads that is left out. */
export function torus(around, across, holes = 0) {
  const shape = { indices: [], POSITION: [], NORMAL: [], TEX_COORD: [], COLOR: [], signed: [], weights: [] };
  for (let i = 0; i <= around; i++) {
    for (let j = 0; j <= across; j++) {
      const id = (i % around) * across + (j % across);
      const [u, v] = [(TURN * (i % around)) / around, (TURN * (j % across)) / across];
      const [tube, tilt] = [0.4 + noise(id) / around, j === across ? v + 0.5 : v];
      shape.POSITION.push((1 + tube * Math.cos(v)) * Math.cos(u), tube * Math.sin(v), (1 + tube * Math.cos(v)) * Math.sin(u));
      shape.NORMAL.push(Math.cos(tilt) * Math.cos(u), Math.sin(tilt), Math.cos(tilt) * Math.sin(u));
      shape.TEX_COORD.push(Math.abs(i / around - 0.3), j / across);
      shape.COLOR.push(id % 256, (j % across) * 9, 255 * noise(id), 255);
      shape.signed.push(Math.round(9000 * Math.sin(u)), -(id % 50));
      shape.weights.push(noise(id + 1), 1 - noise(id + 1), 0, 0);
      if (i === around || j === across || noise(id + 7) < holes) continue;
      const [a, b] = [i * (across + 1) + j, (i + 1) * (across + 1) + j];
      shape.indices.push(...(noise(id + 3) < 0.3 ? [a, a + 1, b, b, a + 1, b + 1] : [a, a + 1, b + 1, a, b + 1, b]));
    }
  }
  return shape;
}

/** Loads draco3d from a folder in which `npm install draco3d` was run. */
export async function loadDraco(folder) {
  const draco3d = createRequire(resolve(folder, "package.json"))("draco3d");
  const [E, D] = await Promise.all([draco3d.createEncoderModule({}), draco3d.createDecoderModule({})]);
  const layouts = {
    POSITION: ["AddFloatAttribute", E.POSITION, 3, Float32Array],
    NORMAL: ["AddFloatAttribute", E.NORMAL, 3, Float32Array],
    TEX_COORD: ["AddFloatAttribute", E.TEX_COORD, 2, Float32Array],
    COLOR: ["AddUInt8Attribute", E.COLOR, 4, Uint8Array],
    signed: ["AddInt16Attribute", E.GENERIC, 2, Int16Array],
    weights: ["AddFloatAttribute", E.GENERIC, 4, Float32Array],
  };

  /** `bits` names the attributes to take; 0 leaves one unquantized. */
  function encode(shape, bits, { speed = 3, sequential = false, cloud = false, metadata = false }) {
    const [builder, geometry] = cloud ? [new E.PointCloudBuilder(), new E.PointCloud()] : [new E.MeshBuilder(), new E.Mesh()];
    if (!cloud) builder.AddFacesToMesh(geometry, shape.indices.length / 3, new Uint32Array(shape.indices));
    const ids = Object.keys(bits).map((name) => {
      const [add, role, width, Values] = layouts[name];
      return builder[add](geometry, role, shape.POSITION.length / 3, width, new Values(shape[name]));
    });
    if (metadata) {
      const entries = new E.Metadata();
      new E.MetadataBuilder().AddStringEntry(entries, "name", "torus");
      builder.AddMetadata(geometry, entries);
      builder.SetMetadataForAttribute(geometry, ids[0], entries);
    }
    const [encoder, out] = [new E.ExpertEncoder(geometry), new E.DracoInt8Array()];
    Object.values(bits).forEach((count, i) => count && encoder.SetAttributeQuantization(ids[i], count));
    encoder.SetSpeedOptions(speed, speed);
    encoder.SetEncodingMethod(sequential ? 0 : 1);
    const length = encoder.EncodeToDracoBuffer(!cloud, out);
    if (!length) throw new Error("draco3d refuses to encode");
    return Uint8Array.from({ length }, (_, i) => out.GetValue(i));
  }

  /** The indices, and then the attributes by id, each with 32 bits for a value. */
  function decode(bytes) {
    const [decoder, cloud] = [new D.Decoder(), bytes[7] === 0];
    const geometry = cloud ? new D.PointCloud() : new D.Mesh();
    const status = decoder[cloud ? "DecodeArrayToPointCloud" : "DecodeArrayToMesh"](bytes, bytes.length, geometry);
    if (!status.ok()) throw new Error(status.error_msg());
    const copy = (count, fill) => {
      const at = D._malloc(4 * count);
      fill(4 * count, at);
      const values = D.HEAPU8.slice(at, at + 4 * count);
      D._free(at);
      return values;
    };
    const arrays = cloud ? [] : [copy(3 * geometry.num_faces(), (size, at) => decoder.GetTrianglesUInt32Array(geometry, size, at))];
    const attributes = Array.from({ length: geometry.num_attributes() }, (_, i) => decoder.GetAttribute(geometry, i));
    for (const attribute of attributes.sort((a, b) => a.unique_id() - b.unique_id())) {
      const type = attribute.data_type() === D.DT_FLOAT32 ? D.DT_FLOAT32 : D.DT_INT32;
      const count = geometry.num_points() * attribute.num_components();
      arrays.push(copy(count, (size, at) => decoder.GetAttributeDataArrayForAllPoints(geometry, attribute, type, size, at)));
    }
    D.destroy(geometry);
    D.destroy(decoder);
    return arrays;
  }

  const digests = (bytes) => decode(bytes).map((array) => createHash("sha256").update(array).digest("hex").slice(0, 8));
  return { encode, decode, digests };
}
