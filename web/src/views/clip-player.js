import { html, nothing } from "lit-html";
import { t } from "../locales/translate.js";
import { playClip, playOrPause, scrubTo } from "../page/actions/preview.js";
import { state } from "../page/store.js";
import { controlOf, dropDown, iconButton } from "./widgets.js";

let frame = 0;

/** @type {(clip: { name?: string }, index: number) => string} */
export const clipName = (clip, index) => clip.name || t`Clip ${index + 1}`;

export function clipPlayerView() {
  const { glb, viewer, clip } = state.preview;
  const clips = glb?.json.animations ?? [];
  if (clips.length === 0 || !viewer) return nothing;

  const { paused } = viewer.element;
  /** @type {[string, string][]} */
  const choices = clips.map((each, index) => [String(index), clipName(each, index)]);
  return html`<div class="clip-player" role="group" aria-label=${t`Clip player`}>
    ${iconButton(paused ? "play" : "pause", paused ? t`Play` : t`Pause`, playOrPause)}
    ${dropDown({ label: t`Clip`, value: String(clip), choices, choose: (index) => playClip(Number(index)) })}
    <input id="clip-position" type="range" aria-label=${t`Position in the clip`} step="0.5"
      @input=${(/** @type {Event} */ event) => scrubTo(controlOf(event).valueAsNumber / 100)} />
    <span id="clip-time"></span>
  </div>`;
}

/** Moves the slider on its own, as drawing the whole page for each frame of a clip would be wasteful. */
export function followTime() {
  const player = state.preview.viewer?.element;
  const slider = /** @type {HTMLInputElement | null} */ (document.getElementById("clip-position"));
  cancelAnimationFrame(frame);
  if (!player || !slider) return;
  slider.valueAsNumber = (100 * player.currentTime) / (player.duration || 1);
  document.getElementById("clip-time")?.replaceChildren(t`${`${player.currentTime.toFixed(2)} / ${player.duration.toFixed(2)}`} s`);
  if (!player.paused) frame = requestAnimationFrame(followTime);
}
