import { loadProgram } from "./program.js";
import { Problem, say } from "./text.js";

/** @import { Answer, Call, Reply, Request } from "./protocol.js" */

// Includes the untouched ballast of wasm/memory.go.
const STARTING_MEMORY = 256 << 20;

/** The end of a worker in the middle of a call. */
export class Crash extends Error {
  /** @param {string} account what Go printed, or what the browser threw */
  constructor(account) {
    super(account.trim().split("\n")[0]);
    this.outOfMemory = /out of memory|cannot allocate|allocation failed/i.test(account);
  }
}

/** Owns one worker, and makes one call at a time on it. */
export class Runner {
  /** @type {object | undefined} the batch whose files the worker has */
  batch;
  failedToStart = false;
  /** @type {Worker | undefined} */
  #worker;
  #started = this.#start();
  #stopped = false;
  #memory = 0;
  /** @type {(reason: unknown) => void} */
  #fail = () => {};

  get alive() {
    return !this.#stopped;
  }

  get hasGrown() {
    return this.#memory > STARTING_MEMORY;
  }

  constructor() {
    this.#started.catch(() => {
      this.failedToStart = true;
      this.stop();
    });
  }

  async #start() {
    const { module, script } = await loadProgram().catch(({ cause }) => {
      throw new Problem(say`The converter could not be loaded: ${cause.message}`);
    });
    if (this.#stopped) return;
    this.#worker = new Worker(script, { name: "meshferry" });
    await this.#exchange({ module, memoryBytes: STARTING_MEMORY });
  }

  /**
   * @param {Call} call
   * @param {object} request
   * @param {{ files?: File[], onProgress?: (done: number) => void }} [extras]
   * @returns {Promise<{ value: any, outputs: File[] }>}
   */
  async call(call, request, { files, onProgress } = {}) {
    await this.#started;
    const { reply, outputs, memory } = await this.#exchange({ call, json: JSON.stringify(request), files }, onProgress);
    this.#memory = memory;
    const { value, invalid } = JSON.parse(reply);
    if (invalid) throw new TypeError(invalid);
    return { value, outputs };
  }

  /** A Go call sees no messages, so ending the worker is the only way to cancel it. */
  stop() {
    this.#stopped = true;
    this.#worker?.terminate();
    this.#fail(new Crash("the worker was stopped"));
  }

  /**
   * @param {Request} request
   * @param {(done: number) => void} [onProgress]
   * @returns {Promise<Reply>}
   */
  #exchange(request, onProgress) {
    return new Promise((resolve, reject) => {
      this.#fail = reject;
      const worker = this.#worker;
      if (!worker || this.#stopped) return this.stop();
      /** @param {string} account */
      const crash = (account) => {
        reject(new Crash(account));
        this.stop();
      };
      worker.onerror = (event) => crash(event.message ?? "the browser refused to start a worker");
      worker.onmessage = (/** @type {MessageEvent<Answer>} */ { data }) => {
        if ("progress" in data) onProgress?.(data.progress);
        else if ("crash" in data) crash(data.crash);
        else resolve(data);
      };
      worker.postMessage(request);
    });
  }
}
