import { html, nothing } from "lit-html";
import { t } from "../locales/translate.js";
import { changeOptions } from "../page/actions/options.js";
import { state } from "../page/store.js";
import { slotsView } from "./slots.js";
import { disclosure, pagedList, section } from "./widgets.js";

/** @import { Material } from "../page/gltf.js" */
/** @import { Item } from "../page/state.js" */

/** @param {Item} item */
export function materialsView(item) {
  const { plain, materialNumbers } = state.preview;
  const materials = plain?.json.materials ?? [];
  /** @type {(material: Material, index: number) => unknown} */
  const materialView = (material, index) => {
    const [red, green, blue, alpha] = (material.pbrMetallicRoughness?.baseColorFactor ?? [1, 1, 1, 1]).map(Number);
    return disclosure(
      `material ${materialNumbers[index]}`,
      html`<span class="swatch" .style=${`background: color(srgb-linear ${red} ${green} ${blue} / ${alpha})`}></span>
        <b>${material.name || t`Unnamed material`}</b>${materials.length > 1 ? html`<span class="tag">#${materialNumbers[index]}</span>` : nothing}`,
      () => html`<p class="facts">${factsOf(material)}</p>${slotsView(item, index)}`,
      index === 0,
    );
  };
  const reset = () => changeOptions([item], { texture: undefined });
  return html`<span id="option-texture" tabindex="-1"></span>${materials.length > 0 ? section(t`Materials`, pagedList("materials", materials, materialView), materials.length) : section(t`Textures`, slotsView(item, 0))}
    ${item.options.texture ? html`<section><button @click=${reset}>${t`Undo all assignments`}</button></section>` : nothing}`;
}

/** @param {Material} material */
function factsOf({ pbrMetallicRoughness, alphaMode = "", doubleSided }) {
  const { metallicFactor = 1, roughnessFactor = 1 } = pbrMetallicRoughness ?? {};
  const facts = [
    t`Metallic ${+Number(metallicFactor).toFixed(2)}`,
    t`roughness ${+Number(roughnessFactor).toFixed(2)}`,
    { BLEND: t`blended`, MASK: t`cut out` }[alphaMode] ?? t`opaque`,
    ...(doubleSided ? [t`double-sided`] : []),
  ];
  return facts.join(t`, `);
}
