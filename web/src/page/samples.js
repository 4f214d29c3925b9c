import { Problem, say } from "../engine/text.js";
import { baseName } from "./text.js";

/** The build copies these files of testdata/ into the site's samples/. */
export const SAMPLES = {
  capture: ["page/lifebuoy.csv", "page/lifebuoy_albedo.png"],
  character: ["rig/robot.fbx", "rig/robot@wave.fbx", "rig/walk.fbx"],
};

/**
 * @param {string[]} paths
 * @returns {Promise<[string, File][]>}
 */
export function sampleFiles(paths) {
  return Promise.all(
    paths.map(async (path) => {
      const response = await fetch(`samples/${path}`);
      if (!response.ok) throw new Problem(say`The sample ${path} could not be loaded: status ${String(response.status)}.`);
      return [baseName(path), new File([await response.blob()], baseName(path))];
    }),
  );
}
