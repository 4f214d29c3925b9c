import { html } from "lit-html";

/** Outlines on a grid of 20 by 20. */
const PATHS = {
  add: "M10 4v12M4 10h12",
  folder: "M2.5 5.5a1 1 0 0 1 1-1h4l2 2h7a1 1 0 0 1 1 1v7a1 1 0 0 1-1 1h-13a1 1 0 0 1-1-1z",
  download: "M10 3v10M6 9l4 4 4-4M4 16.5h12",
  close: "M5.5 5.5l9 9M14.5 5.5l-9 9",
  done: "M4.5 10.5l3.5 3.5 7.5-8",
  warning: "M10 3l7.5 13.5h-15zM10 8.5v3.5M10 14.2v.1",
  failed: "M10 2.5a7.5 7.5 0 1 0 0 15 7.5 7.5 0 0 0 0-15M10 6v5M10 13.7v.1",
  info: "M10 2.5a7.5 7.5 0 1 0 0 15 7.5 7.5 0 0 0 0-15M10 9v5M10 6.3v.1",
  waiting: "M10 2.5a7.5 7.5 0 1 0 0 15 7.5 7.5 0 0 0 0-15M10 6v4l2.5 2",
  converting: "M10 2.5a7.5 7.5 0 1 1-7.5 7.5",
  cancelled: "M10 2.5a7.5 7.5 0 1 0 0 15 7.5 7.5 0 0 0 0-15M4.7 15.3l10.6-10.6",
  reset: "M3 7V3h4M13 3h4v4M17 13v4h-4M7 17H3v-4M10 8a2 2 0 1 0 0 4 2 2 0 0 0 0-4",
  play: "M6.5 4v12l10-6z",
  pause: "M7 4.5v11M13 4.5v11",
  light:
    "M10 6.5a3.5 3.5 0 1 0 0 7 3.5 3.5 0 0 0 0-7M10 2v1.5M10 16.5V18M2 10h1.5M16.5 10H18M4.3 4.3l1.1 1.1M14.6 14.6l1.1 1.1M4.3 15.7l1.1-1.1M14.6 5.4l1.1-1.1",
  dark: "M16.5 12A7 7 0 0 1 8 3.5a7 7 0 1 0 8.5 8.5",
  system: "M3.5 4h13a1 1 0 0 1 1 1v7.5a1 1 0 0 1-1 1h-13a1 1 0 0 1-1-1V5a1 1 0 0 1 1-1M10 13.5v3M6.5 16.5h7",
  language: "M10 2.5a7.5 7.5 0 1 0 0 15 7.5 7.5 0 0 0 0-15M2.5 10h15M10 2.5c-4 4-4 11 0 15 4-4 4-11 0-15",
  split: "M10 3v14M6.5 7l-3 3 3 3M13.5 7l3 3-3 3",
  merge: "M3 5h3l5 5h6M3 15h3l5-5M14 7l3 3-3 3",
};

/** @typedef {keyof typeof PATHS} IconName */

/** @param {IconName} name */
export const icon = (name) => html`<svg class="icon icon-${name}" viewBox="0 0 20 20" aria-hidden="true"><path d=${PATHS[name]} /></svg>`;
