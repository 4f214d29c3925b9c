const WASM_PAGE_BYTES = 64 << 10;

// Includes the untouched ballast of wasm/memory.go.
export const STARTING_MEMORY = 256 << 20;

/**
 * Makes a Go program ready to run.
 * @param {WebAssembly.Module} module
 */
export async function instantiate(module) {
  const go = new Go();
  const instance = await WebAssembly.instantiate(module, go.importObject);
  const memory = /** @type {WebAssembly.Memory} */ (instance.exports.mem);
  try {
    // Go would grow its memory 4 MB at a time, and each step is slow. What it does not touch costs only addresses.
    memory.grow((STARTING_MEMORY - memory.buffer.byteLength) / WASM_PAGE_BYTES);
  } catch {
    // A device with less can still convert smaller models.
  }
  return { go, instance, memory };
}
