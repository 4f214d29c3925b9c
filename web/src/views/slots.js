import { html, nothing } from "lit-html";
import { withFiles } from "../page/batches.js";
import { texturesOf } from "../page/glb.js";
import { specOf } from "../page/options.js";
import { chooseImage } from "../page/pickers.js";
import { preview, thumbnail } from "../page/preview.js";
import { redraw } from "../page/redraw.js";
import { settings } from "../page/settings.js";
import { folderOf, formatBytes, spelledOut } from "../page/text.js";
import { changeOptions } from "../page/workbench.js";
import { disclosure, dropDown } from "./widgets.js";

/** @import { Item } from "../page/item.js" */

const SLOTS = specOf("texture")?.keys ?? [];
// These slots' images are packed into the channels of another's, so a GLB has no thumbnail of them.
const PACKED = ["opacity", "roughness", "metallic"];
const IMAGE_NAME = /\.(png|jpe?g|tga|bmp|gif|tiff?|webp|dds|exr|hdr)$/i;
const MOST_IMAGES_LISTED = 200;
// No path begins with a slash.
const BROWSE = "/browse";

/**
 * The texture slots of one material: what is in each, and a menu that assigns another image.
 * @param {Item} item
 * @param {number} materialIndex
 */
export function slotsView(item, materialIndex) {
  const materials = preview.glb?.json.materials ?? [];
  const material = materials[materialIndex] ?? {};
  const filled = new Map(texturesOf(material).map(({ slot, index }) => [slot, index]));
  // A .mesh file that is read back does not have the names of the source's materials.
  const owner = materials.length > 1 && material.name && settings.output.format !== "mesh" ? `${material.name}:` : "";
  const images = imagesNear(item);

  /** @param {string} slot */
  const slotView = (slot) => {
    const texture = filled.get(slot) ?? -1;
    const image = preview.glb?.image(texture);
    const content = image ? [image.name, formatBytes(image.data.size)].filter(Boolean).join(" · ") : filled.has(slot) ? "Not shown" : "";
    return html`<li class="slot">
      ${image ? html`<img src=${thumbnail(texture)} alt="" loading="lazy" draggable="false" />` : html`<span class="no-image"></span>`}
      <span><b>${spelledOut(slot)}</b><small title=${content}>${content}</small></span>
      ${SLOTS.includes(slot) ? slotMenu(item, owner + slot, `${spelledOut(slot)} texture`, images) : nothing}
    </li>`;
  };
  const main = [...new Set([...SLOTS.filter((slot) => !PACKED.includes(slot)), ...filled.keys()])];
  return html`<ul class="slots">${main.map(slotView)}</ul>
    ${disclosure(`channels ${materialIndex}`, "Single channels", () => html`<ul class="slots">${PACKED.map(slotView)}</ul>`)}`;
}

/**
 * The images that came with a model, those in its own folder first.
 * @param {Item} item
 */
function imagesNear({ batch, model, known }) {
  const images = [...batch.files.keys()].filter((path) => IMAGE_NAME.test(path));
  const folder = folderOf(model.sources[0]);
  const inOrder = [
    ...known.usedFiles.filter((path) => IMAGE_NAME.test(path)),
    ...images.filter((path) => path.startsWith(folder)),
    ...images,
  ];
  return [...new Set(inOrder)].slice(0, MOST_IMAGES_LISTED);
}

/**
 * @param {Item} item
 * @param {string} key of the `texture` option
 * @param {string} label
 * @param {string[]} images
 */
function slotMenu(item, key, label, images) {
  const { [key]: value = "", ...others } = item.options.texture ?? {};
  /** @param {string} path */
  const assign = (path) => changeOptions([item], { texture: path ? { ...others, [key]: path } : others });
  /** @param {string} choice */
  const choose = (choice) => {
    if (choice !== BROWSE) return assign(choice);
    redraw();
    chooseImage((file) => {
      item.batch = withFiles(item.batch, new Map([[file.name, file]]));
      assign(file.name);
    });
  };
  const paths = [...new Set([...images, value])].filter((path) => path && path !== "none");
  /** @type {[string, string][]} */
  const listed = paths.map((path) => [path, path]);
  return dropDown({ label, value, choices: [["", "Auto"], ["none", "None"], ...listed, [BROWSE, "Choose a file…"]], choose });
}
