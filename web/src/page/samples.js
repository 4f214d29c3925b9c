/** The build copies these files of testdata/ into the site's samples/. */
export const SAMPLES = [
  { label: "capture", files: { "suzanne.csv": "page/suzanne.csv", "suzanne.png": "suzanne/quadrants.png" } },
  { label: "character", files: { "robot.fbx": "rig/robot.fbx", "robot@wave.fbx": "rig/robot@wave.fbx", "walk.fbx": "rig/walk.fbx" } },
];

/**
 * @param {typeof SAMPLES[number]} sample
 * @returns {Promise<[string, File][]>}
 */
export function sampleFiles({ files }) {
  return Promise.all(
    Object.keys(files).map(async (name) => {
      const response = await fetch(`samples/${name}`);
      if (!response.ok) throw new Error(`The sample ${name} could not be loaded: status ${response.status}.`);
      return [name, new File([await response.blob()], name)];
    }),
  );
}
