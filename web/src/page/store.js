// The one state of the page. Only actions change it, and each leads to one drawing of the whole page.

import { loadSettings } from "./settings.js";

/** @import { State } from "./state.js" */

/** @type {State} */
const current = {
  settings: loadSettings(),
  items: [],
  openings: new Set(),
  questions: [],
  saving: new Set(),
  tab: "report",
  topRow: 0,
  dragging: false,
  shell: navigator.userAgent.includes("Windows") ? "PowerShell" : "sh",
  preview: { showsBefore: false, ready: false, failed: false, aid: "shaded", clip: 0, materialNumbers: [], thumbnails: new Map() },
  offline: { ready: false },
};

/** @type {Readonly<State>} */
export const state = current;

let listener = () => {};
let queued = false;
let frame = 0;

/** @param {() => void} draw */
export function subscribe(draw) {
  listener = draw;
  draw();
}

/**
 * Changes the state. The page is drawn before the next event, so that no control is outdated.
 * @param {Partial<State> | ((state: State) => unknown)} change
 */
export function update(change) {
  if (!queued) {
    queued = true;
    queueMicrotask(() => {
      queued = false;
      listener();
    });
  }
  if (typeof change === "function") change(current);
  else Object.assign(current, change);
}

/**
 * For changes that come in floods: the page is drawn once a frame at most.
 * @param {(state: State) => unknown} change
 */
export function updateSoon(change) {
  change(current);
  frame ||= requestAnimationFrame(() => {
    frame = 0;
    listener();
  });
}
