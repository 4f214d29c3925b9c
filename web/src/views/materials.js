import { html, nothing } from "lit-html";
import { preview } from "../page/preview.js";
import { changeOptions } from "../page/workbench.js";
import { slotsView } from "./slots.js";
import { disclosure, pagedList, section } from "./widgets.js";

/** @import { Material } from "../page/gltf.js" */
/** @import { Item } from "../page/item.js" */

/** @param {Item} item */
export function materialsView(item) {
  const materials = preview.glb?.json.materials ?? [];
  /** @type {(material: Material, index: number) => unknown} */
  const materialView = (material, index) => {
    const { baseColorFactor = [1, 1, 1, 1], metallicFactor = 1, roughnessFactor = 1 } = material.pbrMetallicRoughness ?? {};
    const [red, green, blue, alpha] = baseColorFactor.map(Number);
    const facts = [
      `Metallic ${+Number(metallicFactor).toFixed(2)}`,
      `roughness ${+Number(roughnessFactor).toFixed(2)}`,
      { BLEND: "blended", MASK: "cut out" }[material.alphaMode ?? ""] ?? "opaque",
      ...(material.doubleSided ? ["double-sided"] : []),
    ];
    return disclosure(
      `material ${index}`,
      html`<span class="swatch" .style=${`background: color(srgb-linear ${red} ${green} ${blue} / ${alpha})`}></span><b>${material.name || `Material ${index + 1}`}</b>`,
      () => html`<p class="facts">${facts.join(", ")}</p>${slotsView(item, index)}`,
      index === 0,
    );
  };
  const reset = () => changeOptions([item], { texture: undefined });
  return html`${materials.length > 0 ? section("Materials", pagedList("materials", materials, materialView), materials.length) : section("Textures", slotsView(item, 0))}
    ${item.options.texture ? html`<section><button @click=${reset}>Undo all assignments</button></section>` : nothing}`;
}
