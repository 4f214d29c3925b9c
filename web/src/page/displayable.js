import { texturesOf } from "./glb.js";

/** @import { Glb } from "./glb.js" */

const KTX2 = "KHR_texture_basisu";

/**
 * A copy of a GLB that the viewer can show under the page's policy. It lacks KTX2 textures, whose decoder
 * needs `eval`, and images outside the file, which the viewer would fetch. Its clips are named by their
 * numbers, since names may repeat.
 * @param {Glb} glb
 * @returns {{ file: Blob, hiddenTextures: number }}
 */
export function displayable(glb) {
  const json = structuredClone(glb.json);
  const hidden = new Set();
  for (const { slot, index, holder } of (json.materials ?? []).flatMap(texturesOf)) {
    if (glb.image(index)) continue;
    delete holder[`${slot}Texture`];
    hidden.add(index);
  }
  for (const texture of json.textures ?? []) delete texture.extensions?.[KTX2];
  json.extensionsRequired &&= json.extensionsRequired.filter((name) => name !== KTX2);
  json.animations?.forEach((clip, index) => (clip.name = String(index)));
  return { file: glb.withJson(json), hiddenTextures: hidden.size };
}
