/**
 * @typedef {object} Program
 * @property {WebAssembly.Module} module
 * @property {string} script the address of the worker's script
 */

/** @type {Promise<Program> | undefined} */
let loading;

/** Fetches the worker and compiles the wasm, once. After a failure the next call tries again. */
export function loadProgram() {
  loading ??= load().catch((error) => {
    loading = undefined;
    throw new Error(`The converter could not be loaded: ${error.message}`, { cause: error });
  });
  return loading;
}

async function load() {
  const [module, source] = await Promise.all([
    download(new URL("meshferry.wasm", import.meta.url)).then(compile),
    download(new URL("meshferry-worker.js", import.meta.url)).then((response) => response.text()),
  ]);
  // Only a worker from a blob is bound by a policy in the page's meta tag.
  return { module, script: URL.createObjectURL(new Blob([source], { type: "text/javascript" })) };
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
