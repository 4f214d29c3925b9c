// All that the page knows of <model-viewer>. It is large, so the page loads this file on demand.

import { ModelViewerElement } from "@google/model-viewer";
import { $needsRender, $renderer, $scene } from "@google/model-viewer/lib/model-viewer-base.js";
import { Problem, say } from "../engine/text.js";
import { applyAid } from "./aids.js";

/** @import { Aid } from "./aids.js" */

// The element reads this when it is made, and would otherwise take its decoders from a CDN. The meshopt
// decoder is part of the bundle, but stays off until some script has loaded in its name.
const decoders = new URL("decoders/", import.meta.url).href;
Object.assign(globalThis, { ModelViewerElement: { dracoDecoderLocation: decoders, meshoptDecoderLocation: `${decoders}meshopt.js` } });

// At its very end a looping clip wraps round to its start.
const LAST_MOMENT = 0.9999;

const DISTANCE = "125%";
const HOME_ORBIT = `25deg 72deg ${DISTANCE}`;

export class Viewer {
  element = new ModelViewerElement();
  #failures = 0;

  constructor() {
    ModelViewerElement.modelCacheSize = 0;
    Object.assign(this.element, {
      loading: "eager",
      // Light from one side, and a little less of it, so that a plain white model shows its form.
      environmentImage: "legacy",
      exposure: 0.85,
      cameraControls: true,
      interactionPrompt: "none",
      touchAction: "pan-y",
      minCameraOrbit: "auto 0deg 5%",
      maxCameraOrbit: "auto 180deg 400%",
      cameraOrbit: HOME_ORBIT,
      animationCrossfadeDuration: 0,
    });
    // An empty element in this slot takes the place of the built-in progress bar.
    this.element.append(Object.assign(document.createElement("span"), { slot: "progress-bar" }));
  }

  /**
   * @param {Blob} glb
   * @param {{ keep?: "angle" | "view", aid: Aid, signal: AbortSignal }} how
   */
  async show(glb, { keep, aid, signal }) {
    const { element } = this;
    if (!element[$renderer].canRender) throw new Problem(say`WebGL is off in this browser`);
    // The element would remember for good that this script could not be fetched.
    if (this.#failures > 0) ModelViewerElement.meshoptDecoderLocation = `${decoders}meshopt.js?${this.#failures}`;
    const { theta, phi } = element.getCameraOrbit();
    const url = URL.createObjectURL(glb);
    signal.addEventListener("abort", () => URL.revokeObjectURL(url));
    Object.assign(element, { src: url, animationName: undefined, variantName: null });
    await new Promise((resolve, reject) => {
      signal.addEventListener("abort", () => reject(signal.reason));
      element.addEventListener("load", (event) => /** @type {CustomEvent} */ (event).detail.url === url && resolve(url), { signal });
      const fail = () => {
        this.#failures++;
        reject(new Problem(say`the viewer cannot display this model`));
      };
      element.addEventListener("error", fail, { signal });
    });
    this.setAid(aid);
    if (keep !== "view") this.resetView(keep ? `${theta}rad ${phi}rad ${DISTANCE}` : HOME_ORBIT);
    element.jumpCameraToGoal();
  }

  resetView(orbit = HOME_ORBIT) {
    Object.assign(this.element, { cameraOrbit: orbit, cameraTarget: "auto auto auto", fieldOfView: "auto" });
  }

  /** @param {Aid} aid */
  setAid(aid) {
    for (const model of this.element[$scene].models) applyAid(model, aid);
    this.element[$needsRender]();
  }

  /** @param {number} index */
  async playClip(index) {
    this.element.animationName = String(index);
    await this.element.updateComplete;
    this.element.play();
  }

  playOrPause() {
    if (this.element.paused) this.element.play();
    else this.element.pause();
  }

  /** @param {number} share of the clip */
  scrubTo(share) {
    this.element.pause();
    this.element.currentTime = Math.min(share, LAST_MOMENT) * this.element.duration;
  }

  /** @param {string} name empty for the default materials */
  showVariant(name) {
    this.element.variantName = name || null;
  }

  /** @param {string} description for those who cannot see the model */
  describe(description) {
    this.element.alt = description;
  }
}
