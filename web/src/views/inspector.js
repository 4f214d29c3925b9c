import { html, nothing } from "lit-html";
import { guard } from "lit-html/directives/guard.js";
import { t } from "../locales/translate.js";
import { bytesByKind } from "../page/bytes-by-kind.js";
import { state } from "../page/store.js";
import { formatBytes } from "../page/text.js";
import { verticesText } from "./amounts.js";
import { clipName } from "./clip-player.js";
import { drawsView } from "./draws.js";
import { disclosure, pagedList, section } from "./widgets.js";

/** @import { Glb } from "../page/glb.js" */
/** @import { Animation, Gltf, Mesh, Primitive } from "../page/gltf.js" */
/** @import { Item } from "../page/state.js" */

const LEVELS_OPEN = 3;
const MOST_NODES_OPEN = 200;

/** @param {Item} item */
export const sceneView = (item) => html`${drawsView(item)}${contentsView()}`;

/** What the converted file holds, read from its own JSON. */
function contentsView() {
  const { glb } = state.preview;
  if (!glb) return html`<section><p class="facts">${t`The contents show here once the model is converted.`}</p></section>`;
  const { json } = glb;
  const { nodes = [], meshes = [], animations = [], extensionsUsed = [] } = json;
  const variants = json.extensions?.KHR_materials_variants?.variants ?? [];
  return [
    section(
      state.settings.output.format ? t`Bytes, as a GLB` : t`Bytes`,
      guard([glb, state.language], () => bytesView(glb)),
    ),
    section(t`Nodes`, treeView(json), nodes.length),
    section(
      t`Meshes`,
      pagedList("meshes", meshes, (mesh, index) => meshView(json, mesh, index)),
      meshes.length,
    ),
    section(
      t`Clips`,
      pagedList("clips", animations, (clip, index) => clipView(json, clip, index)),
      animations.length,
    ),
    section(
      t`Variants`,
      pagedList("variants", variants, ({ name }) => name),
      variants.length,
    ),
    section(
      t`Extensions`,
      pagedList("extensions", extensionsUsed, (name) => name, "paths"),
      extensionsUsed.length,
    ),
  ];
}

/** @param {Glb} glb */
function bytesView(glb) {
  /** @type {Record<string, string>} */
  const names = { geometry: t`Geometry`, textures: t`Textures`, morphs: t`Morphs`, animation: t`Animation`, json: "JSON", other: t`Other` };
  const kinds = bytesByKind(glb).filter(([, bytes]) => bytes >= Math.max(64, glb.file.size / 10_000));
  return html`<div class="byte-bar">${kinds.map(([kind, bytes]) => html`<span data-kind=${kind} .style=${`flex: ${bytes}`}></span>`)}</div>
    <dl class="byte-legend">
      ${kinds.map(([kind, bytes]) => html`<div data-kind=${kind}><dt>${names[kind]}</dt><dd>${formatBytes(bytes)}</dd></div>`)}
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
    const kinds = [
      [t`mesh`, mesh],
      [t`skin`, skin],
      [t`camera`, camera],
      [t`light`, extensions?.KHR_lights_punctual],
      [t`joint`, joints.has(index) || undefined],
    ];
    const tags = kinds.map(([kind, value]) => (value === undefined ? nothing : html`<span class="tag">${kind}</span>`));
    const label = html`<span>${name || t`Node ${index + 1}`}</span>${tags}`;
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
  const modes = [t`points`, t`lines`, t`line loop`, t`line strip`, t`triangles`, t`triangle strip`, t`triangle fan`];
  /** @param {Primitive} primitive */
  const primitiveView = ({ attributes, material = -1, mode = 4, targets = [] }) => {
    const morphs = targets.length === 1 ? t`1 morph` : t`${targets.length} morphs`;
    const facts = [
      verticesText(accessors[attributes.POSITION]?.count ?? 0),
      modes[mode],
      targets.length > 0 && morphs,
      materials[material]?.name,
    ];
    return html`<p class="facts">${facts.filter(Boolean).join(" · ")}</p>
      <p class="tags">${Object.keys(attributes).map((semantic) => html`<span class="tag">${semantic}</span>`)}</p>`;
  };
  const body = () => pagedList(`primitives ${index}`, primitives, primitiveView, "primitives");
  return disclosure(`mesh ${index}`, html`<span>${name || t`Mesh ${index + 1}`}</span>`, body, index === 0);
}

/**
 * @param {Gltf} json
 * @param {Animation} clip
 * @param {number} index
 */
function clipView({ accessors = [] }, clip, index) {
  const seconds = clip.samplers.reduce((end, { input }) => Math.max(end, accessors[input]?.max?.[0] ?? 0), 0);
  const channels = clip.channels.length === 1 ? t`1 channel` : t`${clip.channels.length} channels`;
  return html`<div class="pair"><span>${clipName(clip, index)}</span><small>${t`${seconds.toFixed(2)} s`} · ${channels}</small></div>`;
}
