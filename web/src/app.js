// Starts the page. It takes files at once; the converter and the viewer load meanwhile.

import { render } from "lit-html";
import { withPath } from "./engine/paths.js";
import { warmUp } from "./engine/pool.js";
import { droppedFiles } from "./page/dropped-files.js";
import { keepOffline } from "./page/offline.js";
import { picker, takeFiles } from "./page/pickers.js";
import { followSelection } from "./page/preview.js";
import { startDrawing } from "./page/redraw.js";
import { settings } from "./page/settings.js";
import { addFiles, workbench } from "./page/workbench.js";
import { appView } from "./views/app.js";

const root = /** @type {HTMLElement} */ (document.getElementById("app"));

startDrawing(() => {
  document.documentElement.dataset.theme = settings.theme;
  followSelection(workbench.selected);
  render(appView(), root);
});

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
  root.classList.add("dragging");
});
addEventListener("dragleave", (event) => {
  if (!event.relatedTarget) root.classList.remove("dragging");
});
addEventListener("drop", (event) => {
  if (!event.dataTransfer || !carriesFiles(event)) return;
  event.preventDefault();
  root.classList.remove("dragging");
  void addFiles(droppedFiles(event.dataTransfer));
});

warmUp();
void keepOffline();
