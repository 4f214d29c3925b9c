// All that the engine needs of a browser. ../node/platform.js is the same for Node, and "#platform" names either.

/** @import { Answer, Program, Request } from "./protocol.js" */

export { FileStore } from "./file-store.js";

export const cores = () => globalThis.navigator?.hardwareConcurrency ?? 0;

/** @returns {Promise<Program>} */
export async function loadProgram() {
  const [module, source] = await Promise.all([
    download(new URL("meshferry.wasm", import.meta.url)).then(compile),
    download(new URL("meshferry-worker.js", import.meta.url)).then((response) => response.text()),
  ]);
  // Only a worker from a blob is bound by a policy in the page's meta tag.
  const script = URL.createObjectURL(new Blob([source], { type: "text/javascript" }));
  return {
    module,
    startThread(onAnswer, onCrash) {
      const worker = new Worker(script, { name: "meshferry" });
      worker.onmessage = ({ data }) => onAnswer(data);
      worker.onerror = (event) => onCrash(event.message ?? "the browser refused to start a worker");
      return { ask: (request) => worker.postMessage(request), stop: () => worker.terminate() };
    },
  };
}

/** @param {URL} url */
async function download(url) {
  const response = await fetch(url);
  if (!response.ok) throw new Error(`${url} gave status ${response.status}`);
  return response;
}

/** @param {Response} response */
async function compile(response) {
  // Streaming lets the browser cache the compiled code, but not every host knows the type it needs.
  return response.headers.get("content-type") === "application/wasm"
    ? WebAssembly.compileStreaming(response)
    : WebAssembly.compile(await response.arrayBuffer());
}

/**
 * The files as a worker's FileStore takes them.
 * @param {File[]} files
 */
export const forWorker = async (files) => files;

/** @param {Answer} answer */
export const answer = (answer) => postMessage(answer);

/** @param {(request: Request) => void} handle */
export const onRequest = (handle) => addEventListener("message", ({ data }) => handle(data));
