// Materials that stand in for a model's own while the user judges it.

import {
  CanvasTexture,
  DoubleSide,
  MeshBasicMaterial,
  MeshNormalMaterial,
  MeshStandardMaterial,
  RepeatWrapping,
  SRGBColorSpace,
} from "three";

/** @import { Material, Mesh, Object3D } from "three" */

/** @typedef {"shaded" | "normals" | "checker" | "backFaces"} Aid */

const CELLS = 8;
const CELL_PIXELS = 128;

/** @type {Record<Exclude<Aid, "shaded">, (flatShading: boolean) => Material>} */
const MAKERS = {
  normals: (flatShading) => new MeshNormalMaterial({ flatShading }),
  checker: () => new MeshBasicMaterial({ map: checker(), side: DoubleSide, toneMapped: false }),
  backFaces() {
    const material = new MeshStandardMaterial({ color: 0x2f6fde, side: DoubleSide, flatShading: true });
    material.onBeforeCompile = (shader) => {
      const paintBacks = "if (!gl_FrontFacing) diffuseColor.rgb = vec3(0.9, 0.04, 0.03);";
      shader.fragmentShader = shader.fragmentShader.replace("#include <color_fragment>", paintBacks);
    };
    return material;
  },
};

/** @type {Map<string, Material>} */
const made = new Map();
/** @type {WeakMap<Mesh, Mesh["material"]>} */
const originals = new WeakMap();

/**
 * @param {Object3D} model
 * @param {Aid} aid
 */
export function applyAid(model, aid) {
  model.traverse((object) => {
    const mesh = /** @type {Mesh} */ (object);
    if (!mesh.isMesh) return;
    mesh.material = originals.get(mesh) ?? mesh.material;
    originals.delete(mesh);
    if (aid === "shaded") return;

    const flat = !mesh.geometry.hasAttribute("normal");
    const material = made.get(aid + flat) ?? MAKERS[aid](flat);
    made.set(aid + flat, material);
    originals.set(mesh, mesh.material);
    mesh.material = material;
  });
}

/** Lettered cells, so that a flipped or turned mapping shows. A1 is at glTF's origin, the top left. */
function checker() {
  const canvas = Object.assign(document.createElement("canvas"), { width: CELLS * CELL_PIXELS, height: CELLS * CELL_PIXELS });
  const pen = /** @type {CanvasRenderingContext2D} */ (canvas.getContext("2d"));
  Object.assign(pen, { font: `600 ${CELL_PIXELS * 0.4}px system-ui, sans-serif`, textAlign: "center", textBaseline: "middle" });
  for (let row = 0; row < CELLS; row++) {
    for (let column = 0; column < CELLS; column++) {
      const dark = (row + column) % 2 === 1;
      pen.fillStyle = `hsl(${(row * 360) / CELLS} 55% ${dark ? 36 : 78}%)`;
      pen.fillRect(column * CELL_PIXELS, row * CELL_PIXELS, CELL_PIXELS, CELL_PIXELS);
      pen.fillStyle = dark ? "white" : "black";
      pen.fillText("ABCDEFGH"[row] + (column + 1), (column + 0.5) * CELL_PIXELS, (row + 0.5) * CELL_PIXELS);
    }
  }
  return Object.assign(new CanvasTexture(canvas), {
    flipY: false,
    colorSpace: SRGBColorSpace,
    wrapS: RepeatWrapping,
    wrapT: RepeatWrapping,
  });
}
