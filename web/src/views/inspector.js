import { html, nothing } from "lit-html";
import { guard } from "lit-html/directives/guard.js";
import { bytesByKind } from "../page/bytes-by-kind.js";
import { preview } from "../page/preview.js";
import { settings } from "../page/settings.js";
import { counted, formatBytes } from "../page/text.js";
import { clipName } from "./clip-player.js";
import { disclosure, pagedList, section } from "./widgets.js";

/** @import { Glb } from "../page/glb.js" */
/** @import { Animation, Gltf, Mesh, Primitive } from "../page/gltf.js" */

const MODES = ["points", "lines", "line loop", "line strip", "triangles", "triangle strip", "triangle fan"];
const LEVELS_OPEN = 3;
const MOST_NODES_OPEN = 200;

/** What the converted file holds, read from its own JSON. */
export function inspectorView() {
  const { glb } = preview;
  if (!glb) return html`<section><p class="facts">The contents show here once the model is converted.</p></section>`;
  const { json } = glb;
  const { nodes = [], meshes = [], animations = [], extensionsUsed = [] } = json;
  const variants = json.extensions?.KHR_materials_variants?.variants ?? [];
  return html`${section(
    settings.output.format ? "Bytes, as a GLB" : "Bytes",
    guard([glb], () => bytesView(glb)),
  )}
  ${section("Nodes", treeView(json), nodes.length)}
  ${section(
    "Meshes",
    pagedList("meshes", meshes, (mesh, index) => meshView(json, mesh, index)),
    meshes.length,
  )}
  ${section(
    "Clips",
    pagedList("clips", animations, (clip, index) => clipView(json, clip, index)),
    animations.length,
  )}
  ${section(
    "Variants",
    pagedList("variants", variants, ({ name }) => name),
    variants.length,
  )}
  ${section(
    "Extensions",
    pagedList("extensions", extensionsUsed, (name) => name, "paths"),
    extensionsUsed.length,
  )}`;
}

/** @param {Glb} glb */
function bytesView(glb) {
  const kinds = bytesByKind(glb).filter(([, bytes]) => bytes >= Math.max(64, glb.file.size / 10_000));
  return html`<div class="byte-bar">${kinds.map(([kind, bytes]) => html`<span data-kind=${kind} .style=${`flex: ${bytes}`}></span>`)}</div>
    <dl class="byte-legend">
      ${kinds.map(([kind, bytes]) => html`<div data-kind=${kind}><dt>${kind}</dt><dd>${formatBytes(bytes)}</dd></div>`)}
    </dl>`;
}

/** @param {Gltf} json */
function treeView({ nodes = [], scenes = [], scene = 0, skins = [] }) {
  const joints = new Set(skins.flatMap((skin) => skin.joints));
  /** @type {(key: string, indices: number[], level: number) => unknown} */
  const branch = (key, indices, level) => pagedList(`children ${key}`, indices, (index) => nodeView(index, level), "tree");
  /** @type {(index: number, level: number) => unknown} */
  const nodeView = (index, level) => {
    const { name, children = [], mesh, skin, camera, extensions } = nodes[index] ?? {};
    const kinds = { mesh, skin, camera, light: extensions?.KHR_lights_punctual, joint: joints.has(index) || undefined };
    const tags = Object.entries(kinds).map(([kind, value]) => (value === undefined ? nothing : html`<span class="tag">${kind}</span>`));
    const label = html`<span>${name || `Node ${index + 1}`}</span>${tags}`;
    if (children.length === 0) return html`<div class="leaf">${label}</div>`;
    return disclosure(
      `node ${index}`,
      label,
      () => branch(String(index), children, level + 1),
      level < LEVELS_OPEN && nodes.length <= MOST_NODES_OPEN,
    );
  };
  return branch("root", scenes[scene]?.nodes ?? [], 0);
}

/**
 * @param {Gltf} json
 * @param {Mesh} mesh
 * @param {number} index
 */
function meshView({ accessors = [], materials = [] }, { name, primitives }, index) {
  /** @param {Primitive} primitive */
  const primitiveView = ({ attributes, material = -1, mode = 4, targets = [] }) => {
    const facts = [
      `${counted(accessors[attributes.POSITION]?.count ?? 0, "vertex", "vertices")} as ${MODES[mode]}`,
      targets.length > 0 && counted(targets.length, "morph"),
      materials[material]?.name,
    ];
    return html`<p class="facts">${facts.filter(Boolean).join(" · ")}</p>
      <p class="tags">${Object.keys(attributes).map((semantic) => html`<span class="tag">${semantic}</span>`)}</p>`;
  };
  return disclosure(
    `mesh ${index}`,
    html`<span>${name || `Mesh ${index + 1}`}</span>`,
    () => pagedList(`primitives ${index}`, primitives, primitiveView, "primitives"),
    index === 0,
  );
}

/**
 * @param {Gltf} json
 * @param {Animation} clip
 * @param {number} index
 */
function clipView({ accessors = [] }, clip, index) {
  const seconds = clip.samplers.reduce((end, { input }) => Math.max(end, accessors[input]?.max?.[0] ?? 0), 0);
  return html`<div class="pair"><span>${clipName(clip, index)}</span><small>${seconds.toFixed(2)} s · ${counted(clip.channels.length, "channel")}</small></div>`;
}
