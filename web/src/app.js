// Starts the page. It takes files at once; the converter, the viewer and a translation load meanwhile.

import { withPath } from "./engine/paths.js";
import { warmUp } from "./engine/pool.js";
import { languageAmong } from "./locales/translate.js";
import { addFiles } from "./page/actions/drops.js";
import { setDragging, speak } from "./page/actions/interface.js";
import { followRigs } from "./page/actions/list.js";
import { keepOffline } from "./page/actions/offline.js";
import { followSelection } from "./page/actions/preview.js";
import { droppedFiles } from "./page/dropped-files.js";
import { picker, takeFiles } from "./page/pickers.js";
import { state, subscribe } from "./page/store.js";
import { draw } from "./views/draw.js";

subscribe(() => {
  followSelection();
  followRigs();
  draw();
});
void speak(state.settings.language ?? languageAmong(navigator.languages));

for (const input of [picker("files"), picker("folder")]) {
  const take = () => input.files?.length && addFiles(takeFiles(input).map(withPath));
  input.addEventListener("change", take);
  // Files may have been chosen before this script ran.
  void take();
}

/** @param {DragEvent} event */
const carriesFiles = (event) => event.dataTransfer?.types.includes("Files");

addEventListener("dragover", (event) => {
  if (!carriesFiles(event)) return;
  event.preventDefault();
  setDragging(true);
});
addEventListener("dragleave", (event) => {
  if (!event.relatedTarget) setDragging(false);
});
addEventListener("drop", (event) => {
  if (!event.dataTransfer || !carriesFiles(event)) return;
  event.preventDefault();
  setDragging(false);
  void addFiles(droppedFiles(event.dataTransfer));
});

warmUp();
void keepOffline();
