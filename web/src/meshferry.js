// The public module. api.d.ts says what it promises.

import { Batch } from "./engine/batch.js";
import { layOut, withPath } from "./engine/paths.js";

/** @type {typeof import("./api.js").convert} */
export async function convert(files, { signal, onProgress, ...options } = {}) {
  for (const [name, value] of Object.entries(options)) {
    // JSON would turn these into null, which is the default.
    if (typeof value === "number" && !Number.isFinite(value)) throw new TypeError(`options.${name} cannot be ${value}`);
  }
  const batch = new Batch(layOut(Array.from(files, withPath)));
  const models = await batch.models(options, { signal });

  let finished = 0;
  return Promise.all(
    models.map(async (model) => {
      let counted = 0;
      /** @param {number} done */
      const advance = (done) => {
        if (done <= counted) return;
        // Whole thousandths add up exactly, so the last report is 1.
        finished += Math.floor(done * 1000) - Math.floor(counted * 1000);
        counted = done;
        onProgress?.(finished / (1000 * models.length));
      };
      const { result } = await batch.convert(model, options, { signal, onProgress: advance });
      advance(1);
      return result;
    }),
  );
}
