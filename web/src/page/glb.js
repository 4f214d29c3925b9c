/** @import { Gltf } from "./gltf.js" */

const JSON_START = 20;
const SHOWN_IMAGES = ["image/png", "image/jpeg", "image/webp", "image/avif"];

/** A GLB file with its JSON parsed. The binary chunk stays in the file. */
export class Glb {
  /** @param {Blob} file one that the converter wrote */
  static async read(file) {
    const jsonLength = new DataView(await file.slice(0, JSON_START).arrayBuffer()).getUint32(12, true);
    return new Glb(file, JSON.parse(await file.slice(JSON_START, JSON_START + jsonLength).text()), jsonLength);
  }

  /**
   * @param {Blob} file
   * @param {Gltf} json
   * @param {number} jsonLength
   */
  constructor(file, json, jsonLength) {
    this.file = file;
    this.json = json;
    this.jsonLength = jsonLength;
  }

  /**
   * The image of a texture, if it is in the file and of a kind that a browser shows.
   * @param {number} textureIndex
   */
  image(textureIndex) {
    const { textures, images, bufferViews } = this.json;
    const texture = textures?.[textureIndex];
    for (const holder of [texture, ...Object.values(texture?.extensions ?? {})]) {
      const { name, mimeType = "", bufferView = -1 } = images?.[holder?.source ?? -1] ?? {};
      const view = bufferViews?.[bufferView];
      if (!view || !SHOWN_IMAGES.includes(mimeType)) continue;
      const start = JSON_START + this.jsonLength + 8 + (view.byteOffset ?? 0);
      return { name, data: this.file.slice(start, start + view.byteLength, mimeType) };
    }
    return undefined;
  }

  /**
   * The same binary chunk under other JSON.
   * @param {Gltf} json
   */
  withJson(json) {
    const text = new Blob([JSON.stringify(json)]);
    const padding = " ".repeat(-text.size & 3);
    const length = text.size + padding.length;
    const rest = this.file.slice(JSON_START + this.jsonLength);
    return new Blob(["glTF", Uint32Array.of(2, JSON_START + length + rest.size, length), "JSON", text, padding, rest]);
  }
}

/**
 * Finds the texture slots of a material, those of its extensions included.
 * @param {object} material
 * @returns {{ slot: string, index: number, holder: Record<string, unknown> }[]} `holder` has the slot as `${slot}Texture`
 */
export function texturesOf(material) {
  const holder = /** @type {Record<string, unknown>} */ (material);
  return Object.entries(material).flatMap(([key, value]) => {
    if (!value || typeof value !== "object" || key === "extras") return [];
    return key.endsWith("Texture") ? [{ slot: key.slice(0, -"Texture".length), index: value.index, holder }] : texturesOf(value);
  });
}
