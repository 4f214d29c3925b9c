// Keeps the viewer and the inspector on the selected result. No failure here affects the download.

import { displayable } from "./displayable.js";
import { readBack } from "./read-back.js";
import { redraw, redrawSoon } from "./redraw.js";
import { counted, messageOf } from "./text.js";

/** @import { Result } from "../api.js" */
/** @import { Aid } from "../viewer/aids.js" */
/** @import { Viewer } from "../viewer/viewer.js" */
/** @import { Glb } from "./glb.js" */
/** @import { Item } from "./item.js" */

export const preview = {
  /** @type {Viewer | undefined} */
  viewer: undefined,
  /** @type {Glb | undefined} what the inspector reads */
  glb: undefined,
  /** Whether the viewer holds a result of the selected model. */
  ready: false,
  /** Why the preview is absent or incomplete. */
  remark: "",
  /** @type {Aid} */
  aid: "shaded",
  clip: 0,
};

/** @type {{ item?: Item, result?: Result }} */
let followed = {};
let work = new AbortController();
/** @type {Map<number, string>} */
const thumbnails = new Map();
/** @type {Promise<Viewer> | undefined} */
let loading;

function loadViewer() {
  loading ??= import("../viewer/viewer.js").then(({ Viewer }) => {
    preview.viewer = new Viewer();
    redraw();
    return preview.viewer;
  });
  return loading;
}

/** @param {Item | undefined} item */
export function followSelection(item) {
  const result = item?.result?.error ? undefined : item?.result;
  if (item === followed.item && result === followed.result) return;
  if (item !== followed.item || !result) {
    Object.assign(preview, { ready: false, remark: "", clip: 0 });
    preview.viewer?.element.pause();
    inspect(undefined);
  }
  followed = { item, result };
  work.abort();
  const { signal } = (work = new AbortController());
  if (!result) return;
  load(result, signal)
    .catch((error) => {
      if (!signal.aborted)
        Object.assign(preview, { ready: false, remark: `No preview: ${messageOf(error)}. The download is not affected.` });
    })
    .finally(redraw);
}

/**
 * @param {Result} result
 * @param {AbortSignal} signal
 */
async function load(result, signal) {
  const glb = await readBack(result, signal);
  signal.throwIfAborted();
  inspect(glb);
  redraw();

  const { file, hiddenTextures } = displayable(glb);
  const viewer = await loadViewer();
  signal.throwIfAborted();
  await viewer.show(file, { name: result.name, keepAngle: preview.ready, signal });
  preview.ready = true;
  preview.remark = hiddenTextures
    ? `The preview leaves out ${counted(hiddenTextures, "KTX2 or external texture")}. The download is not affected.`
    : "";
  if (result.report.counts.meshes === 0) preview.remark = "This model has no geometry to show.";

  const clips = glb.json.animations?.length ?? 0;
  if (clips === 0) return;
  await playClip(preview.clip < clips ? preview.clip : 0);
  if (matchMedia("(prefers-reduced-motion)").matches) viewer.element.pause();
}

/** @param {Glb | undefined} glb */
function inspect(glb) {
  preview.glb = glb;
  for (const url of thumbnails.values()) URL.revokeObjectURL(url);
  thumbnails.clear();
}

/**
 * The address of a texture's image, good for as long as its model is on show.
 * @param {number} texture
 */
export function thumbnail(texture) {
  const image = !thumbnails.has(texture) && preview.glb?.image(texture);
  if (image) thumbnails.set(texture, URL.createObjectURL(image.data));
  return thumbnails.get(texture);
}

/** @param {Aid} aid */
export function setAid(aid) {
  preview.aid = aid;
  preview.viewer?.setAid(aid);
  redraw();
}

/** @param {string} name empty for the default materials */
export function showVariant(name) {
  setAid("shaded");
  if (preview.viewer) preview.viewer.element.variantName = name || null;
}

/** @param {number} index */
export async function playClip(index) {
  preview.clip = index;
  await preview.viewer?.playClip(index);
  redrawSoon();
}
