import { Batch } from "../engine/batch.js";
import { layOut, withPath } from "../engine/paths.js";
import { Glb } from "./glb.js";

/** @import { Result } from "../api.js" */

/**
 * A result as a GLB. Any other format is converted back, so that the page shows what the download holds.
 * @param {Result} result
 * @param {AbortSignal} [signal]
 */
export async function readBack({ outputs }, signal) {
  const extension = outputs[0].name.slice(outputs[0].name.lastIndexOf("."));
  if (extension === ".glb") return Glb.read(outputs[0]);

  const sources = outputs.map(({ name }) => name).filter((name) => name.endsWith(extension));
  const batch = new Batch(layOut(outputs.map(withPath)));
  const result = await batch.convert({ name: "preview", sources }, {}, { signal, urgent: true });
  if (result.error) throw new Error(result.error.message);
  return Glb.read(result.outputs[0]);
}
