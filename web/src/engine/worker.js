// Runs the Go program and answers one request at a time. The build puts Go's wasm_exec.js in front.

import { FileStore } from "./file-store.js";

/** @import { Answer, Call, Request } from "./protocol.js" */

const WASM_PAGE_BYTES = 64 << 10;

let store = new FileStore([]);
/** @type {File[]} */
let outputs = [];
/** @type {string | undefined} */
let reply;
/** @type {WebAssembly.Memory} */
let memory;
/** What Go has printed, which is the only account of a fatal error. */
let printed = "";

/** @param {Answer} answer */
const send = (answer) => postMessage(answer);

/** @type {Record<string, string>} */
const MEDIA_TYPES = { glb: "model/gltf-binary", gltf: "model/gltf+json", png: "image/png", jpg: "image/jpeg" };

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
  progress: (done) => send({ progress: done }),
  /** @type {(name: string, address: number, length: number) => void} */
  deliver(name, address, length) {
    const type = MEDIA_TYPES[name.slice(name.lastIndexOf(".") + 1)];
    outputs.push(new File([new Uint8Array(memory.buffer, address, length)], name, { type }));
  },
};

/**
 * Go would grow its memory 4 MB at a time, and each step is slow. What it does not touch costs only addresses.
 * @param {number} bytes
 */
function reserve(bytes) {
  try {
    memory.grow((bytes - memory.buffer.byteLength) / WASM_PAGE_BYTES);
  } catch {
    // A device with less can still convert smaller models.
  }
}

/** @param {{ module: WebAssembly.Module, memoryBytes: number }} request */
async function start({ module, memoryBytes }) {
  Object.assign(globalThis, { meshferryHost: host });
  fs.writeSync = (_, bytes) => {
    printed += new TextDecoder().decode(bytes);
    return bytes.length;
  };
  const go = new Go();
  const instance = await WebAssembly.instantiate(module, go.importObject);
  memory = /** @type {WebAssembly.Memory} */ (instance.exports.mem);
  reserve(memoryBytes);
  void go.run(instance);
}

/**
 * @param {Request} request
 * @returns {Promise<Answer>}
 */
async function handle(request) {
  if ("module" in request) {
    await start(request);
    return { reply: "{}", outputs, memory: 0 };
  }
  if (request.files) store = new FileStore(request.files);
  host.calls[request.call]?.(request.json);
  while (reply === undefined && (await store.fetchWanted())) host.calls.resume?.();
  if (reply === undefined) throw new Error("the program ended");
  store.close();
  return { reply, outputs, memory: memory.buffer.byteLength };
}

addEventListener("message", async (event) => {
  send(await handle(event.data).catch((error) => ({ crash: printed || String(error) })));
  outputs = [];
  reply = undefined;
});
