// Finds the animation files in the list that fit a character.

import { isBusy } from "./item.js";
import { stemOf } from "./text.js";

/** @import { Gltf } from "./gltf.js" */
/** @import { Item } from "./state.js" */

/** @typedef {{ nodes: Set<string>, animated: string[] }} Rig names without their namespaces */

// Finding the clips that fit takes a pass over all of them for each character tried.
const MOST_CHARACTERS_TRIED = 8;

// A skeleton with fewer joints is no humanoid, so a clip cannot be fitted to it by the roles of its bones.
const FEWEST_HUMANOID_JOINTS = 15;

/** @param {string} name */
export const withoutNamespace = (name) => name.replace(/^.*[:|]/, "");

/**
 * @param {Gltf} json
 * @returns {Rig}
 */
export function rigOf({ nodes = [], animations = [] }) {
  const names = nodes.map(({ name = "" }) => withoutNamespace(name));
  const animated = new Set(animations.flatMap(({ channels }) => channels.map(({ target }) => names[target.node ?? -1])));
  return { nodes: new Set(names), animated: [...animated].filter(Boolean) };
}

/**
 * Whether most of what a clip moves is in a character.
 * @param {Rig} clip
 * @param {Rig} character
 */
export const fits = (clip, character) => clip.animated.filter((name) => character.nodes.has(name)).length > clip.animated.length / 2;

/** @param {Item} item */
export const isRigged = ({ status, outcome }) =>
  status === "done" && Boolean(outcome?.result.report.counts.joints || outcome?.result.report.counts.clips);

/**
 * @param {Item[]} items
 * @returns {{ character: Item, clips: Item[], alsoCharacters: boolean } | undefined}
 */
export function mergeOffer(items) {
  if (items.length < 2 || items.some(isBusy)) return undefined;
  const rigged = items.flatMap((item) =>
    item.outcome?.rig && isRigged(item) ? [{ item, counts: item.outcome.result.report.counts, rig: item.outcome.rig }] : [],
  );
  // A clip file may carry its own copy of the mesh, so the character is the one that looks least like a clip.
  /** @param {typeof rigged[number]} candidate */
  const likeClip = ({ item, counts }) =>
    item.parts.length > 0 ? -1 : Number(item.model.name.includes("@")) * 2 + Number(counts.clips > 0);
  const characters = rigged.filter(({ counts }) => counts.joints > 0 && counts.triangles > 0);
  characters.sort((a, b) => likeClip(a) - likeClip(b) || b.counts.triangles - a.counts.triangles);

  for (const character of characters.slice(0, MOST_CHARACTERS_TRIED)) {
    // The same file again, or its export in another format, has nothing to add.
    const own = new Set(character.item.model.sources.map(stemOf));
    const clips = rigged.filter(({ item, counts, rig }) => {
      if (item.keptApart || own.has(stemOf(item.model.sources[0]))) return false;
      if (counts.triangles > 0) return counts.triangles === character.counts.triangles && fits(rig, character.rig);
      return fits(rig, character.rig) || Math.min(rig.animated.length, character.counts.joints) >= FEWEST_HUMANOID_JOINTS;
    });
    if (clips.length === 0) continue;
    return {
      character: character.item,
      clips: clips.map(({ item }) => item),
      alsoCharacters: clips.some(({ counts }) => counts.triangles > 0),
    };
  }
  return undefined;
}
