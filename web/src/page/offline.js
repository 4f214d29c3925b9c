import { redraw } from "./redraw.js";
import { showProblem } from "./workbench.js";

export const offline = {
  /** Whether the whole site is stored in the browser. */
  ready: false,
  /** @type {ServiceWorker | null} a newer version that is stored too */
  update: null,
};

export async function keepOffline() {
  // Service workers need HTTPS or localhost, and some private windows refuse them. The page works without.
  const registration = await navigator.serviceWorker?.register("service-worker.js").catch(() => undefined);
  if (!registration) return;
  const look = () => {
    const { active, waiting, installing } = registration;
    installing?.addEventListener("statechange", look);
    offline.ready = Boolean(active);
    offline.update = active && waiting;
    redraw();
  };
  registration.addEventListener("updatefound", look);
  look();
}

export function switchToUpdate() {
  navigator.serviceWorker.oncontrollerchange = () => location.reload();
  navigator.serviceWorker.onmessage = () => showProblem("Close meshferry's other tabs first, then update.");
  offline.update?.postMessage("take over");
}
