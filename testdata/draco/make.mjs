// Writes the fixtures, and digests of what draco3d decodes from them: node make.mjs FOLDER_WITH_DRACO3D
import { writeFileSync } from "node:fs";
import { loadDraco, torus } from "./shapes.mjs";

const { encode, digests } = await loadDraco(process.argv[2]);
const usual = { POSITION: 11, NORMAL: 8, TEX_COORD: 10 };
const all = { ...usual, COLOR: 0, signed: 0, weights: 6 };
const [small, torn, large] = [torus(9, 7), torus(12, 9, 0.3), torus(30, 20, 0.05)];
const fixtures = {
  positions: encode(torn, { POSITION: 14 }, {}),
  closed: encode(small, usual, {}),
  valence: encode(large, usual, {}),
  speed0: encode(torn, all, { speed: 0 }),
  speed1: encode(small, usual, { speed: 1 }),
  speed5: encode(torn, all, { speed: 5 }),
  speed7: encode(small, usual, { speed: 7 }),
  speed9: encode(small, all, { speed: 9 }),
  precise: encode(small, { POSITION: 20, NORMAL: 16, TEX_COORD: 20 }, {}),
  floats: encode(small, { POSITION: 0, NORMAL: 0, TEX_COORD: 10 }, { metadata: true }),
  sequential8: encode(small, all, { sequential: true }),
  sequential16: encode(torus(18, 15, 0.8), { POSITION: 8 }, { sequential: true }),
  cloud: encode(small, all, { cloud: true, sequential: true }),
  tree0: encode(small, all, { cloud: true, speed: 10 }),
  tree2: encode(small, { POSITION: 2 }, { cloud: true, speed: 8 }),
  tree4: encode(small, all, { cloud: true, speed: 6 }),
  tree6: encode(torn, { POSITION: 11, COLOR: 0 }, { cloud: true, speed: 0 }),
};
const beside = (name) => new URL(name, import.meta.url);
for (const [name, bytes] of Object.entries(fixtures)) writeFileSync(beside(`${name}.drc`), bytes);
writeFileSync(beside("digests.txt"), Object.entries(fixtures).map(([name, bytes]) => `${name} ${digests(bytes).join(" ")}\n`).join(""));
