import { cores } from "#platform";
import { Runner } from "./runner.js";

// At least two, so that one slow model does not hold up the rest; few, as each may need gigabytes.
const MOST_RUNNERS = Math.min(Math.max(Math.floor(cores() / 2), 2), 4);

/**
 * @typedef {object} Turn
 * @property {AbortSignal} [signal]
 * @property {boolean} [urgent] go before the tasks that wait
 */

/** @type {((runner: Runner) => boolean)[]} each takes a runner, or declines because it was cancelled */
const waiting = [];
let busy = 0;
/** @type {Runner | undefined} */
let warm;

/** Starts a worker ahead of the first task. */
export function warmUp() {
  if (busy === 0) warm ??= new Runner();
}

/**
 * Runs a task when a worker is free. Rejects as soon as the signal aborts.
 * @template T
 * @param {(runner: Runner) => Promise<T>} task
 * @param {Turn} turn
 * @returns {Promise<T>}
 */
export function schedule(task, { signal: outer, urgent }) {
  return new Promise((resolve, reject) => {
    outer?.throwIfAborted();
    // A signal of its own, because adding thousands of listeners to one takes quadratic time.
    const signal = AbortSignal.any(outer ? [outer] : []);
    /** @type {Runner | undefined} */
    let running;
    const abort = () => {
      reject(signal.reason);
      running?.stop();
    };
    signal.addEventListener("abort", abort);
    waiting[urgent ? "unshift" : "push"]((runner) => {
      if (signal.aborted) return false;
      running = runner;
      task(runner)
        .finally(() => {
          signal.removeEventListener("abort", abort);
          release(runner);
        })
        .then(resolve, reject);
      return true;
    });
    dispatch();
  });
}

function dispatch() {
  while (busy < MOST_RUNNERS && waiting.length > 0) {
    if (!warm?.alive) warm = new Runner();
    if (waiting.shift()?.(warm)) {
      warm = undefined;
      busy++;
    }
  }
}

/** @param {Runner} runner */
function release(runner) {
  busy--;
  // With a worker idle, nothing waits; a grown one must not take its place only to be ended below.
  if (runner.hasGrown && warm?.alive) runner.stop();
  if (runner.alive) {
    warm?.stop();
    warm = runner;
  }
  dispatch();
  // WebAssembly never gives memory back, so a grown worker ends. Not while tasks wait, though: a new one would
  // look through the whole batch again.
  if (warm?.hasGrown) {
    warm.stop();
    warm = undefined;
  }
  // Starting again at once would most likely fail again, and the next task would get that failure.
  if (!runner.failedToStart) warmUp();
}
