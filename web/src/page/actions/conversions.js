// Starting, finishing and cancelling conversions.

import { failure } from "../../engine/batch.js";
import { textOf } from "../../engine/text.js";
import { isBusy } from "../item.js";
import { OUTPUT_SPECS, pick } from "../options.js";
import { isSameRequest, requestOf, run } from "../request.js";
import { state, update, updateSoon } from "../store.js";
import { saveSettings } from "./interface.js";

/** @import { Options } from "../../api.js" */
/** @import { Item, Outcome } from "../state.js" */

const MOST_KEPT = 3;

/** @type {WeakMap<Item, { work: AbortController, ended: Promise<void> }>} */
const running = new WeakMap();

/**
 * Brings models up to date with their options, the selected one first.
 * @param {Item[]} items
 */
export function convert(items) {
  update(({ selected }) => {
    if (selected && items.includes(selected)) start(selected, true);
    for (const item of items) if (item !== selected) start(item, false);
  });
}

/**
 * @param {Item} item
 * @param {boolean} urgent
 */
function start(item, urgent) {
  running.get(item)?.work.abort();
  const request = requestOf(item, state.settings.output);
  const earlier = item.kept.find((outcome) => isSameRequest(outcome.request, request));
  if (earlier) return finish(item, earlier);

  const work = new AbortController();
  const { signal } = work;
  Object.assign(item, { status: "waiting", progress: 0 });
  /** @param {number} progress */
  const onProgress = (progress) => signal.aborted || updateSoon(() => Object.assign(item, { status: "converting", progress }));
  const ended = run(request, { signal, urgent, onProgress })
    .catch((error) => failure(item.model, "internal", textOf(error)))
    .then((conversion) => void (signal.aborted || updateSoon(() => finish(item, { ...conversion, request }))));
  running.set(item, { work, ended });
}

/**
 * @param {Item} item
 * @param {Outcome} outcome
 */
function finish(item, outcome) {
  const { report, error } = outcome.result;
  Object.assign(item, { outcome, status: error ? "failed" : "done" });
  if (item.captures.length === 0) item.captures = report.sources.filter((source) => source.attributes?.length);
  if (!error) item.kept = [outcome, ...item.kept.filter((other) => other !== outcome)].slice(0, MOST_KEPT);
}

/**
 * Waits until none of the models is busy, whatever changes meanwhile.
 * @param {Item[]} items
 */
export async function settled(items) {
  while (items.some(isBusy)) await Promise.all(items.map((item) => running.get(item)?.ended));
}

/** @param {Options} changes */
export function changeOutput(changes) {
  const formerOutput = state.formerOutput ?? state.settings.output;
  const items = state.items.filter((item) => item.status !== "cancelled");
  saveSettings({ output: pick(OUTPUT_SPECS, { ...state.settings.output, ...changes }) });
  convert(items);
  if (!items.some((item) => item.kept.length > 0)) return;
  update({ formerOutput });
  void settled(items).then(() => update({ formerOutput: undefined }));
}

/** @param {Item[]} items */
export function cancel(items) {
  update(({ saving }) => {
    for (const item of items.filter(isBusy)) {
      running.get(item)?.work.abort();
      item.status = "cancelled";
      saving.delete(item);
      saving.delete("all");
    }
  });
}

/** A change of the output that is cancelled is taken back, and what was finished before it is there again. */
export function cancelAll() {
  const { formerOutput, items } = state;
  const active = items.filter((item) => item.status !== "cancelled");
  if (formerOutput) {
    update({ formerOutput: undefined, saving: new Set() });
    saveSettings({ output: formerOutput });
    convert(active.filter((item) => item.kept.length > 0));
    // These would fail again.
    update(() => active.forEach((item) => isBusy(item) && item.outcome?.result.error && restoreFailure(item, item.outcome)));
  }
  cancel(items);
}

/**
 * @param {Item} item
 * @param {Outcome} outcome
 */
function restoreFailure(item, outcome) {
  running.get(item)?.work.abort();
  finish(item, outcome);
}

/** @param {Item} item */
export const cancelOne = (item) => (state.formerOutput ? cancelAll() : cancel([item]));

export const resume = () => convert(state.items.filter((item) => item.status === "cancelled"));
