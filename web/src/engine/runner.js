import { forWorker, loadProgram } from "#platform";
import { STARTING_MEMORY } from "./instance.js";
import { Problem, say } from "./text.js";

/** @import { Answer, Call, Program, Reply, Request, Thread } from "./protocol.js" */

/** @type {Record<string, string>} */
const MEDIA_TYPES = {
  glb: "model/gltf-binary",
  gltf: "model/gltf+json",
  obj: "model/obj",
  mtl: "model/mtl",
  stl: "model/stl",
  usdz: "model/vnd.usdz+zip",
  png: "image/png",
  jpg: "image/jpeg",
  webp: "image/webp",
};

/** @param {Reply["outputs"][number]} output */
const asFile = ({ name, data }) => new File([data], name, { type: MEDIA_TYPES[name.slice(name.lastIndexOf(".") + 1)] });

// A browser takes a fifth of a millisecond to pass on each file, so those of a large drop go when they are wanted.
const FILES_AT_ONCE = 64;

/** @type {Promise<Program> | undefined} */
let loading;

/** Loads once. After a failure the next call tries again. */
const program = () =>
  (loading ??= loadProgram().catch((error) => {
    loading = undefined;
    throw new Problem(say`The converter could not be loaded: ${error.message}`);
  }));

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
  /** @type {Thread | undefined} */
  #thread;
  /** @type {File[]} */
  #files = [];
  #started = this.#start();
  #stopped = false;
  #memory = 0;
  /** @type {(reason: unknown) => void} */
  #fail = () => {};
  /** @type {(answer: Answer) => void} */
  #onAnswer = () => {};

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
    const { module, startThread } = await program();
    if (this.#stopped) return;
    this.#thread = startThread(
      (answer) => this.#onAnswer(answer),
      (account) => this.stop(account),
    );
    await this.#exchange({ module });
  }

  /**
   * @param {Call} call
   * @param {object} request
   * @param {{ files?: File[], onProgress?: (done: number) => void }} [extras]
   * @returns {Promise<{ value: any, outputs: File[] }>}
   */
  async call(call, request, { files, onProgress } = {}) {
    await this.#started;
    this.#files = files ?? this.#files;
    const message = { call, json: JSON.stringify(request), files: files && (await this.#supply(0)) };
    const { reply, outputs, memory } = await this.#exchange(message, onProgress);
    this.#memory = memory;
    const { value, invalid } = JSON.parse(reply);
    if (invalid) throw new TypeError(invalid);
    return { value, outputs: outputs.map(asFile) };
  }

  /** @param {number} wanted */
  async #supply(wanted) {
    const first = wanted - (wanted % FILES_AT_ONCE);
    return { first, files: await forWorker(this.#files.slice(first, first + FILES_AT_ONCE)) };
  }

  /** A Go call sees no messages, so ending the worker is the only way to cancel it. */
  stop(account = "the worker was stopped") {
    this.#stopped = true;
    this.#thread?.stop();
    this.#fail(new Crash(account));
  }

  /**
   * @param {Request} request
   * @param {(done: number) => void} [onProgress]
   * @returns {Promise<Reply>}
   */
  #exchange(request, onProgress) {
    return new Promise((resolve, reject) => {
      this.#fail = reject;
      if (!this.#thread || this.#stopped) return this.stop();
      this.#onAnswer = (answer) => {
        if ("progress" in answer) onProgress?.(answer.progress);
        else if ("wanted" in answer) void this.#supply(answer.wanted).then((supply) => this.#thread?.ask({ supply }));
        else if ("crash" in answer) this.stop(answer.crash);
        else resolve(answer);
      };
      this.#thread.ask(request);
    });
  }
}
