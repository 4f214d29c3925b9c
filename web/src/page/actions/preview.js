// Keeps the viewer and the inspector on the selected result. No failure here affects the download.

import { Problem, say, textOf } from "../../engine/text.js";
import { displayable } from "../displayable.js";
import { texturesOf } from "../glb.js";
import { readBack } from "../read-back.js";
import { isSameRequest, run } from "../request.js";
import { state, update } from "../store.js";
import { totalSize } from "../text.js";

/** @import { Conversion } from "../../engine/batch.js" */
/** @import { Aid } from "../../viewer/aids.js" */
/** @import { Viewer } from "../../viewer/viewer.js" */
/** @import { Glb } from "../glb.js" */
/** @import { Item, Outcome, Preview } from "../state.js" */

/** @type {{ item?: Item, outcome?: Outcome, showsBefore?: boolean }} */
let followed = {};
let work = new AbortController();
/** @type {Promise<Viewer> | undefined} */
let loading;
let failedLoads = 0;
/** @type {WeakMap<Outcome, Conversion>} each optimized outcome without the optimizing */
const plainOnes = new WeakMap();

/** @param {Partial<Preview>} changes */
const change = (changes) => update(({ preview }) => Object.assign(preview, changes));

async function loadViewer() {
  // A browser remembers that a module could not be fetched, so another try needs another address.
  const address = new URL(`viewer.js${failedLoads ? `?${failedLoads}` : ""}`, import.meta.url).href;
  try {
    const { Viewer } = /** @type {typeof import("../../viewer/viewer.js")} */ (await import(address));
    const viewer = new Viewer();
    change({ viewer });
    return viewer;
  } catch {
    failedLoads++;
    loading = undefined;
    throw new Problem(say`the viewer could not be loaded`);
  }
}

export function followSelection() {
  const { selected: item, preview } = state;
  const outcome = item?.outcome?.result.error ? undefined : item?.outcome;
  const showsBefore = preview.showsBefore && Boolean(outcome?.request.options.optimize);
  if (item === followed.item && outcome === followed.outcome && showsBefore === followed.showsBefore) return;
  const isFlip = outcome === followed.outcome;
  if (item !== followed.item || !outcome) {
    change({ ready: false, remark: undefined, clip: 0, glb: undefined });
    preview.viewer?.element.pause();
    inspect(undefined);
  }
  change({ failed: false, showsBefore, bytesBefore: isFlip ? preview.bytesBefore : undefined });
  followed = { item, outcome, showsBefore };
  work.abort();
  const { signal } = (work = new AbortController());
  if (!item || !outcome) return;
  load(item, outcome, isFlip, signal).catch((error) => signal.aborted || change({ ready: false, failed: true, remark: textOf(error) }));
}

export function retryPreview() {
  followed = {};
  change({ remark: undefined });
}

/**
 * @param {Item} item
 * @param {Outcome} outcome
 * @param {boolean} isFlip between the optimized model and the plain one
 * @param {AbortSignal} signal
 */
async function load(item, outcome, isFlip, signal) {
  const plain = await withoutOptimizing(item, outcome, signal);
  const plainGlb = await readBack(plain, signal);
  const glb = plain === outcome || state.preview.showsBefore ? plainGlb : await readBack(outcome, signal);
  signal.throwIfAborted();
  inspect(plainGlb, plain.materials);
  change({ glb, bytesBefore: plain === outcome ? undefined : totalSize(plain.result.outputs) });

  const { meshes, clips } = outcome.result.report.counts;
  if (meshes === 0) {
    const remark =
      clips > 0
        ? say`This file has animation and no mesh. Add its character, and the two can be merged.`
        : say`This model has no geometry to show.`;
    return change({ ready: false, remark });
  }
  const { file, hiddenTextures } = displayable(glb);
  const viewer = await (loading ??= loadViewer());
  signal.throwIfAborted();
  await viewer.show(file, { keep: isFlip ? "view" : state.preview.ready ? "angle" : undefined, aid: state.preview.aid, signal });
  const remark = say`The preview leaves out KTX2 and external textures (${String(hiddenTextures)}). The download is not affected.`;
  change({ ready: true, remark: hiddenTextures ? remark : undefined });

  const playable = glb.json.animations?.length ?? 0;
  if (playable === 0) return;
  await playClip(state.preview.clip < playable ? state.preview.clip : 0);
  if (matchMedia("(prefers-reduced-motion)").matches) playOrPause();
}

/**
 * @param {Item} item
 * @param {Outcome} outcome
 * @param {AbortSignal} signal
 * @returns {Promise<Conversion>}
 */
async function withoutOptimizing({ kept }, outcome, signal) {
  if (!outcome.request.options.optimize) return outcome;
  const request = { ...outcome.request, options: { ...outcome.request.options, optimize: undefined, compression: undefined } };
  const plain =
    plainOnes.get(outcome) ?? kept.find((other) => isSameRequest(other.request, request)) ?? (await run(request, { signal, urgent: true }));
  if (plain.result.error) return outcome;
  plainOnes.set(outcome, plain);
  return plain;
}

/**
 * @param {Glb | undefined} plain
 * @param {number[]} [numbers] of its materials, if they are not the indices
 */
function inspect(plain, numbers) {
  for (const url of state.preview.thumbnails.values()) URL.revokeObjectURL(url);
  const thumbnails = new Map();
  for (const { index } of (plain?.json.materials ?? []).flatMap(texturesOf)) {
    const image = !thumbnails.has(index) && plain?.image(index);
    if (image) thumbnails.set(index, URL.createObjectURL(image.data));
  }
  change({ plain, thumbnails, materialNumbers: (plain?.json.materials ?? []).map((_, index) => numbers?.[index] ?? index) });
}

/** @param {boolean} showsBefore */
export const showBefore = (showsBefore) => change({ showsBefore });

/** @param {Aid} aid */
export function setAid(aid) {
  state.preview.viewer?.setAid(aid);
  change({ aid });
}

export const resetView = () => state.preview.viewer?.resetView();

/** @param {string} name empty for the default materials */
export function showVariant(name) {
  setAid("shaded");
  state.preview.viewer?.showVariant(name);
}

/** @param {number} clip */
export async function playClip(clip) {
  await state.preview.viewer?.playClip(clip);
  change({ clip });
}

export const playOrPause = () => update(({ preview }) => preview.viewer?.playOrPause());

/** @param {number} share of the clip */
export const scrubTo = (share) => update(({ preview }) => preview.viewer?.scrubTo(share));
