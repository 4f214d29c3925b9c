// Times our decoder as wasm against draco3d: node race.mjs FOLDER_WITH_DRACO3D [FILE.drc...]
import { execFileSync } from "node:child_process";
import { mkdtempSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { basename, join } from "node:path";
import { fileURLToPath } from "node:url";
import { loadDraco, torus } from "./shapes.mjs";

const RUNS = 8;
const { encode, decode, digests } = await loadDraco(process.argv[2]);
const streams = Object.fromEntries(process.argv.slice(3).map((file) => [basename(file, ".drc"), readFileSync(file)]));
if (process.argv.length === 3) {
  const [shape, bits] = [torus(320, 200, 0.002), { POSITION: 14, NORMAL: 10, TEX_COORD: 12 }];
  for (const speed of [0, 3, 5, 7]) streams[`speed${speed}`] = encode(shape, bits, { speed });
  streams.sequential = encode(shape, bits, { sequential: true });
  streams.tree = encode(shape, { POSITION: 14, COLOR: 0 }, { cloud: true });
}

const folder = mkdtempSync(join(tmpdir(), "draco-"));
for (const [name, bytes] of Object.entries(streams)) writeFileSync(join(folder, `${name}.drc`), bytes);
writeFileSync(join(folder, "digests.txt"), Object.entries(streams).map(([name, bytes]) => `${name} ${digests(bytes).join(" ")}\n`).join(""));
const root = fileURLToPath(new URL("../../", import.meta.url));
const flags = ["-run", "Reference", "-bench", ".", "-benchtime", "1x", "-count", RUNS, "-fixtures", folder];
const ours = execFileSync("go", ["test", "-exec", `node '${root}web/tools/wasm/run.js'`, "./core/internal/codec/draco", ...flags], {
  cwd: root,
  env: { ...process.env, GOOS: "js", GOARCH: "wasm" },
  encoding: "utf8",
});
rmSync(folder, { recursive: true });

for (const [name, bytes] of Object.entries(streams)) {
  const times = Array.from({ length: RUNS }, () => {
    const start = performance.now();
    decode(bytes);
    return performance.now() - start;
  });
  const lines = ours.split("\n").map((line) => line.split(/\s+/)).filter(([title]) => title === `BenchmarkDecode/${name}`);
  const [best, peer] = [Math.min(...lines.map((fields) => fields[2] / 1e6)), Math.min(...times)];
  console.log(`${name}: ${best.toFixed(1)} ms, draco3d ${peer.toFixed(1)} ms, ratio ${(best / peer).toFixed(2)}`);
}
