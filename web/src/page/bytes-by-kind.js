/** @import { Glb } from "./glb.js" */

/**
 * Says what the bytes of a GLB are for. The kinds add up to the file's size.
 * @param {Glb} glb
 * @returns {[kind: string, bytes: number][]}
 */
export function bytesByKind({ json, jsonLength, file }) {
  const { meshes = [], images = [], skins = [], animations = [], accessors = [], bufferViews = [] } = json;
  const primitives = meshes.flatMap((mesh) => mesh.primitives);
  /** @param {(number | undefined)[]} indices */
  const viewsOf = (indices) =>
    indices.flatMap((index) => {
      const { bufferView, sparse } = accessors[index ?? -1] ?? {};
      return [bufferView, sparse?.indices.bufferView, sparse?.values.bufferView];
    });
  const views = {
    geometry: [
      ...viewsOf(primitives.flatMap(({ attributes, indices }) => [indices, ...Object.values(attributes)])),
      ...viewsOf(skins.map((skin) => skin.inverseBindMatrices)),
      ...primitives.map(({ extensions }) => extensions?.KHR_draco_mesh_compression?.bufferView),
    ],
    textures: images.map((image) => image.bufferView),
    morphs: viewsOf(primitives.flatMap(({ targets = [] }) => targets.flatMap(Object.values))),
    animation: viewsOf(animations.flatMap(({ samplers }) => samplers.flatMap(({ input, output }) => [input, output]))),
  };

  const uncounted = new Map(bufferViews.entries());
  /** @type {[string, number][]} */
  const kinds = Object.entries(views).map(([kind, indices]) => {
    let bytes = 0;
    for (const index of indices) {
      const view = uncounted.get(index ?? -1);
      // Meshopt compression gives the stored length in its extension.
      if (view) bytes += Object.values(view.extensions ?? {})[0]?.byteLength ?? view.byteLength;
      uncounted.delete(index ?? -1);
    }
    return [kind, bytes];
  });
  kinds.push(["json", jsonLength]);
  kinds.push(["other", file.size - kinds.reduce((sum, [, bytes]) => sum + bytes, 0)]);
  return kinds;
}
