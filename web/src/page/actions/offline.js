import { say } from "../../engine/text.js";
import { state, update } from "../store.js";

export async function keepOffline() {
  // Service workers need HTTPS or localhost, and some private windows refuse them. The page works without.
  const registration = await navigator.serviceWorker?.register("service-worker.js").catch(() => undefined);
  if (!registration) return;
  const look = () => {
    const { active, waiting, installing } = registration;
    installing?.addEventListener("statechange", look);
    update({ offline: { ready: Boolean(active), update: (active && waiting) ?? undefined } });
  };
  registration.addEventListener("updatefound", look);
  look();
}

export function switchToUpdate() {
  update({ confirming: undefined });
  navigator.serviceWorker.oncontrollerchange = () => location.reload();
  navigator.serviceWorker.onmessage = () => update({ problem: say`Close meshferry's other tabs first, then update.` });
  state.offline.update?.postMessage("take over");
}
