import { html, nothing } from "lit-html";
import { playClip, preview } from "../page/preview.js";
import { redraw } from "../page/redraw.js";
import { controlOf, dropDown, iconButton } from "./widgets.js";

// At its very end a looping clip wraps round to its start.
const LAST_MOMENT = 0.9999;

let frame = 0;

/** @type {(clip: { name?: string }, index: number) => string} */
export const clipName = (clip, index) => clip.name || `Clip ${index + 1}`;

export function clipPlayerView() {
  const clips = preview.glb?.json.animations ?? [];
  const player = preview.viewer?.element;
  if (clips.length === 0 || !player) return nothing;

  const toggle = () => {
    if (player.paused) player.play();
    else player.pause();
    redraw();
  };
  /** @param {Event} event */
  const scrub = (event) => {
    player.pause();
    player.currentTime = Math.min(controlOf(event).valueAsNumber / 100, LAST_MOMENT) * player.duration;
    redraw();
  };
  frame ||= requestAnimationFrame(followTime);
  return html`<div class="clip-player" role="group" aria-label="Clip player">
    ${iconButton(player.paused ? "play" : "pause", player.paused ? "Play" : "Pause", toggle)}
    ${dropDown({ label: "Clip", value: String(preview.clip), choices: clips.map((clip, index) => [String(index), clipName(clip, index)]), choose: (index) => playClip(Number(index)) })}
    <input id="clip-position" type="range" aria-label="Position in the clip" step="0.5" @input=${scrub} />
    <span id="clip-time"></span>
  </div>`;
}

/** Moves the slider on its own, as drawing the whole page for each frame of a clip would be wasteful. */
function followTime() {
  const player = preview.viewer?.element;
  const slider = /** @type {HTMLInputElement | null} */ (document.getElementById("clip-position"));
  const time = document.getElementById("clip-time");
  frame = 0;
  if (!player || !slider || !time) return;
  slider.valueAsNumber = (100 * player.currentTime) / (player.duration || 1);
  time.textContent = `${player.currentTime.toFixed(2)} / ${player.duration.toFixed(2)} s`;
  if (!player.paused) frame = requestAnimationFrame(followTime);
}
