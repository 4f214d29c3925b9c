import { html, nothing } from "lit-html";
import { t, translate } from "../locales/translate.js";
import { assignFile, setPair } from "../page/actions/options.js";
import { texturesOf } from "../page/glb.js";
import { knownReport } from "../page/item.js";
import { specOf } from "../page/options.js";
import { chooseImage } from "../page/pickers.js";
import { isImage } from "../page/routing.js";
import { state } from "../page/store.js";
import { baseName, folderOf, formatBytes, spelledOut } from "../page/text.js";
import { mentions, messageView } from "./messages.js";
import { disclosure, dropDown } from "./widgets.js";

/** @import { Item } from "../page/state.js" */

const SLOTS = specOf("texture")?.keys ?? [];
// These slots' images are packed into the channels of another's, so a GLB has no thumbnail of them.
const PACKED = ["opacity", "roughness", "metallic"];
const MOST_IMAGES_LISTED = 200;
// No path begins with a slash.
const BROWSE = "/browse";

/**
 * The texture slots of one material: what is in each, and a menu that assigns another image.
 * @param {Item} item
 * @param {number} index of the material in the output
 */
export function slotsView(item, index) {
  const { plain, thumbnails, materialNumbers } = state.preview;
  const filled = new Map(texturesOf(plain?.json.materials?.[index] ?? {}).map((texture) => [texture.slot, texture.index]));
  const number = materialNumbers[index] ?? index;
  const isAddressed = Object.keys(item.options.texture ?? {}).some((key) => key.startsWith("#"));
  const owner = isAddressed || knownReport(item).counts.materials > 1 ? `#${number}:` : "";
  const images = imagesNear(item);

  /** @param {string} slot */
  const slotView = (slot) => {
    const texture = filled.get(slot) ?? -1;
    const image = plain?.image(texture);
    const content = image ? [image.name, formatBytes(image.data.size)].filter(Boolean).join(" · ") : filled.has(slot) ? t`Not shown` : "";
    const name = translate(spelledOut(slot));
    return html`<li class="slot">
      ${image ? html`<img src=${thumbnails.get(texture)} alt="" loading="lazy" draggable="false" />` : html`<span class="no-image"></span>`}
      <span><b>${name}</b><small title=${content}>${content}</small></span>
      ${SLOTS.includes(slot) ? slotMenu(item, owner + slot, t`${name} texture`, images) : nothing} ${troubleView(item, owner + slot)}
    </li>`;
  };
  const main = [...new Set([...SLOTS.filter((slot) => !PACKED.includes(slot)), ...filled.keys()])];
  const isAssigned = PACKED.some((slot) => item.options.texture?.[owner + slot]);
  return html`<ul class="slots">${main.map(slotView)}</ul>
    ${disclosure(`channels ${number}`, t`Single channels`, () => html`<ul class="slots">${PACKED.map(slotView)}</ul>`, isAssigned)}`;
}

/**
 * The images that were picked for a model or came with it, those in its own folder first.
 * @param {Item} item
 */
function imagesNear(item) {
  const images = [...item.batch.files.keys()].filter(isImage);
  const folder = folderOf(item.model.sources[0]);
  const used = knownReport(item).usedFiles.filter(isImage);
  const inOrder = [
    ...item.chosen.keys(),
    ...used,
    ...(item.given ?? []).filter(isImage),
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
  const value = item.options.texture?.[key] ?? "";
  /** @param {string} choice */
  const choose = (choice) =>
    choice === BROWSE ? chooseImage((file) => assignFile(item, key, file)) : setPair(item, "texture", key, choice);
  /** @param {string} path */
  const nameOf = (path) => (item.chosen.has(path) && folderOf(path) ? t`${baseName(path)} (picked)` : path);
  const paths = [...new Set([...images, value])].filter((path) => path && path !== "none");
  /** @type {[string, string][]} */
  const listed = paths.map((path) => [path, nameOf(path)]);
  return dropDown({ label, value, choices: [["", t`Auto`], ["none", t`None`], ...listed, [BROWSE, t`Choose a file…`]], choose });
}

/**
 * The warnings about the file that was assigned to a slot.
 * @param {Item} item
 * @param {string} key
 */
function troubleView({ options, outcome, status }, key) {
  const path = options.texture?.[key];
  if (!path || path === "none" || status !== "done") return nothing;
  const warnings = (outcome?.templates.warnings ?? []).filter((text) => mentions(text, [path, baseName(path), JSON.stringify(path)]));
  return warnings.map((text) => html`<p class="refusal" role="alert">${messageView(text)}</p>`);
}
