// Runs the Go program and answers one request at a time. The build puts Go's wasm_exec.js in front.

import { answer, FileStore, onRequest } from "#platform";
import { instantiate } from "./instance.js";

/** @import { Answer, Call, Reply, Request, Supply } from "./protocol.js" */

// Each report wakes the page, which on a small machine takes the time from the conversion.
const PROGRESS_MILLISECONDS = 50;

let nextProgress = 0;
/** @type {Supply["files"]} those of the batch that have been supplied */
let files = [];
let store = new FileStore(files);
/** @type {number | undefined} */
let wanted;
let onSupplied = () => {};
/** @type {Reply["outputs"]} */
let outputs = [];
/** @type {string | undefined} */
let reply;
/** @type {WebAssembly.Memory} */
let memory;
/** What Go has printed, which is the only account of a fatal error. */
let printed = "";

/** @param {number} file */
function has(file) {
  if (!files[file]) wanted = file;
  return wanted === undefined;
}

/** @param {Supply} supply */
function take(supply) {
  for (const [at, file] of supply.files.entries()) files[supply.first + at] = file;
  wanted = undefined;
  onSupplied();
}

/** Fetches what Go waits for, and tells whether there was such a thing. */
async function fetchWanted() {
  if (wanted === undefined) return store.fetchWanted();
  answer({ wanted });
  return new Promise((resolve) => (onSupplied = () => resolve(true)));
}

/** wasm/values.go is the other side of this object. */
const host = {
  /** @type {Partial<Record<Call | "resume", (request?: string) => void>>} */
  calls: {},
  /** @param {string} json */
  reply: (json) => void (reply = json),
  /** @param {number} file */
  size: (file) => (has(file) ? store.size(file) : null),
  /** @type {(file: number, offset: number, length: number) => Uint8Array | string | null} */
  read: (file, offset, length) => (has(file) ? store.read(file, offset, length) : null),
  /** @param {number} done */
  progress(done) {
    if (performance.now() < nextProgress) return;
    answer({ progress: done });
    nextProgress = performance.now() + PROGRESS_MILLISECONDS;
  },
  /** @type {(name: string, address: number, length: number) => void} */
  deliver: (name, address, length) => void outputs.push({ name, data: new Blob([new Uint8Array(memory.buffer, address, length)]) }),
};

/** @param {WebAssembly.Module} module */
async function start(module) {
  Object.assign(globalThis, { meshferryHost: host });
  fs.writeSync = (_, bytes) => {
    printed += new TextDecoder().decode(bytes);
    return bytes.length;
  };
  const ready = await instantiate(module);
  memory = ready.memory;
  void ready.go.run(ready.instance);
}

/**
 * @param {Exclude<Request, { supply: Supply }>} request
 * @returns {Promise<Answer>}
 */
async function handle(request) {
  if ("module" in request) {
    await start(request.module);
    return { reply: "{}", outputs, memory: 0 };
  }
  if (request.files) {
    store = new FileStore((files = []));
    take(request.files);
  }
  host.calls[request.call]?.(request.json);
  while (reply === undefined && (await fetchWanted())) host.calls.resume?.();
  if (reply === undefined) throw new Error("the program ended");
  store.close();
  return { reply, outputs, memory: memory.buffer.byteLength };
}

onRequest(async (request) => {
  if ("supply" in request) return take(request.supply);
  answer(await handle(request).catch((error) => ({ crash: printed || String(error) })));
  outputs = [];
  reply = undefined;
});
