import { Batch } from "../engine/batch.js";
import { layOut, withPath } from "../engine/paths.js";
import { Problem, say } from "../engine/text.js";
import { Glb } from "./glb.js";
import { extensionOf } from "./text.js";

/** @import { Conversion } from "../engine/batch.js" */

/**
 * A converted model as a GLB: the output itself, the preview that came with it, or else the output repacked.
 * @param {Conversion} conversion
 * @param {AbortSignal} [signal]
 */
export async function readBack({ result: { outputs }, preview }, signal) {
  const [main] = outputs;
  if (preview || extensionOf(main.name) === ".glb") return Glb.read(preview ?? main);

  const batch = new Batch(layOut(outputs.map(withPath)), [main.name]);
  const { result, templates } = await batch.convert({ name: "preview", sources: [main.name] }, {}, { signal, urgent: true });
  if (result.error) throw new Problem(templates.error ?? say`the output cannot be read back`);
  return Glb.read(result.outputs[0]);
}
