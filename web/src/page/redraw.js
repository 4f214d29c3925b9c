// The page is drawn whole from its state; whatever changes the state asks for that here.

let draw = () => {};
let queued = false;
let frame = 0;

/** @param {() => void} drawPage */
export function startDrawing(drawPage) {
  draw = drawPage;
  draw();
}

/** Draws before the next event, so that no control shows an outdated state. */
export function redraw() {
  if (queued) return;
  queued = true;
  queueMicrotask(() => {
    queued = false;
    draw();
  });
}

/** Draws once a frame at most, for changes that come in floods. */
export function redrawSoon() {
  frame ||= requestAnimationFrame(() => {
    frame = 0;
    draw();
  });
}
