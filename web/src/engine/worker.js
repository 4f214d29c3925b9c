// Runs the Go program and answers one request at a time. The build puts Go's wasm_exec.js in front.

import { answer, FileStore, onRequest } from "#platform";
import { instantiate } from "./instance.js";

/** @import { Answer, Call, Reply, Request } from "./protocol.js" */

// Each report wakes the page, which on a small machine takes the time from the conversion.
const PROGRESS_MILLISECONDS = 50;

let nextProgress = 0;
let store = new FileStore([]);
/** @type {Reply["outputs"]} */
let outputs = [];
/** @type {string | undefined} */
let reply;
/** @type {WebAssembly.Memory} */
let memory;
/** What Go has printed, which is the only account of a fatal error. */
let printed = "";

/** wasm/values.go is the other side of this object. */
const host = {
  /** @type {Partial<Record<Call | "resume", (request?: string) => void>>} */
  calls: {},
  /** @param {string} json */
  reply: (json) => void (reply = json),
  /** @type {FileStore["size"]} */
  size: (file) => store.size(file),
  /** @type {FileStore["read"]} */
  read: (file, offset, length) => store.read(file, offset, length),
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
 * @param {Request} request
 * @returns {Promise<Answer>}
 */
async function handle(request) {
  if ("module" in request) {
    await start(request.module);
    return { reply: "{}", outputs, memory: 0 };
  }
  if (request.files) store = new FileStore(request.files);
  host.calls[request.call]?.(request.json);
  while (reply === undefined && (await store.fetchWanted())) host.calls.resume?.();
  if (reply === undefined) throw new Error("the program ended");
  store.close();
  return { reply, outputs, memory: memory.buffer.byteLength };
}

onRequest(async (request) => {
  answer(await handle(request).catch((error) => ({ crash: printed || String(error) })));
  outputs = [];
  reply = undefined;
});
