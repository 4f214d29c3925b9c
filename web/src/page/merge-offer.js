import { readBack } from "./read-back.js";
import { redrawSoon } from "./redraw.js";

/** @import { Result } from "../api.js" */
/** @import { Gltf } from "./gltf.js" */
/** @import { Item } from "./item.js" */

/** @typedef {{ nodes: Set<string>, animated: string[] }} Rig names without their namespaces */

/** @type {WeakMap<Result, Rig | undefined>} undefined while it is being read */
const rigs = new WeakMap();

// Finding the clips that fit takes a pass over all of them for each character tried.
const MOST_CHARACTERS_TRIED = 8;

/**
 * @param {Gltf} json
 * @returns {Rig}
 */
export function rigOf({ nodes = [], animations = [] }) {
  const names = nodes.map(({ name = "" }) => name.replace(/^.*[:|]/, ""));
  const animated = new Set(animations.flatMap(({ channels }) => channels.map(({ target }) => names[target.node ?? -1])));
  return { nodes: new Set(names), animated: [...animated].filter(Boolean) };
}

/**
 * Whether most of what a clip moves is in a character.
 * @param {Rig} clip
 * @param {Rig} character
 */
export const fits = (clip, character) => clip.animated.filter((name) => character.nodes.has(name)).length > clip.animated.length / 2;

/**
 * Finds a character and the files whose clips fit it. The page is redrawn when there is more to know.
 * @param {Item[]} items
 * @returns {{ character: Item, clips: Item[] } | undefined}
 */
export function mergeOffer(items) {
  if (items.length < 2 || items.some((item) => item.busy)) return undefined;
  const rigged = items.flatMap((item) => {
    const { result } = item;
    return result && !result.error && result.report.counts.joints + result.report.counts.clips > 0
      ? [{ item, counts: result.report.counts, rig: knownRig(result) }]
      : [];
  });
  // A clip file may carry its own copy of the mesh, so the character is the one that looks least like a clip.
  /** @param {typeof rigged[number]} candidate */
  const likeClip = ({ item, counts }) =>
    item.parts.length > 0 ? -1 : Number(item.model.name.includes("@")) * 2 + Number(counts.clips > 0);
  const characters = rigged.filter(({ counts }) => counts.joints > 0 && counts.triangles > 0);
  characters.sort((a, b) => likeClip(a) - likeClip(b) || b.counts.triangles - a.counts.triangles);

  for (const character of characters.slice(0, MOST_CHARACTERS_TRIED)) {
    const clips = rigged.filter(({ item, counts, rig }) => {
      const otherMesh = counts.triangles > 0 && counts.triangles !== character.counts.triangles;
      return item !== character.item && !otherMesh && rig && character.rig && fits(rig, character.rig);
    });
    if (clips.length > 0) return { character: character.item, clips: clips.map(({ item }) => item) };
  }
  return undefined;
}

/** @param {Result} result */
function knownRig(result) {
  if (!rigs.has(result)) {
    rigs.set(result, undefined);
    readBack(result)
      .then(({ json }) => rigs.set(result, rigOf(json)))
      // The preview reports a result that cannot be read back.
      .then(redrawSoon, () => {});
  }
  return rigs.get(result);
}
