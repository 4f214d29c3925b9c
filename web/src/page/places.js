// Which panels a model has, and which of them holds an option's control.

import { CAPTURE_FORMAT, isCapture, knownOutcome, knownReport } from "./item.js";
import { appliesTo, MODEL_SPECS, suitsOutput } from "./options.js";

/** @import { Spec } from "./options.js" */
/** @import { Item, State, Tab } from "./state.js" */

const FOR_CLIP_FILES = ["retarget", "bone", "mergeClips"];

/**
 * A refusal has the bones that did not match.
 * @param {Item} item
 */
export const animationOf = (item) => ({ ...knownOutcome(item)?.animation, ...item.outcome?.animation });

/** @param {Item} item */
export function tabsOf(item) {
  const { clips, bones } = animationOf(item);
  /** @type {(Tab | false)[]} */
  const tabs = ["report", isCapture(item) && "mapping", "options", "materials", Boolean(clips?.length || bones) && "clips", "scene"];
  return tabs.filter((tab) => tab !== false);
}

/**
 * @param {Spec} spec
 * @param {Item} item
 * @returns {Tab}
 */
export function tabOf({ name, inputs }, item) {
  if (name === "texture") return "materials";
  if (name === "draws") return "scene";
  if (isCapture(item) && (inputs?.includes(CAPTURE_FORMAT) || name === "flipV")) return "mapping";
  return ["clip", "inPlace", ...FOR_CLIP_FILES].includes(name) && tabsOf(item).includes("clips") ? "clips" : "options";
}

/**
 * The options that have a control in a panel. One that is set, or that a message has pointed to, shows even where it does not apply.
 * @param {Tab} tab
 * @param {Item} item
 * @param {Readonly<State>} state
 */
export function specsIn(tab, item, { revealed, settings }) {
  /** @param {Spec} spec */
  const matters = (spec) => {
    if (FOR_CLIP_FILES.includes(spec.name)) return item.model.sources.length > 1 && (tab === "clips" || appliesTo(spec, knownReport(item)));
    if (spec.name === "zipEncoding")
      return item.batch.inputs.some((input) => /\.zip(\/|$)/i.test(input)) || !item.batch.files.has(item.model.sources[0]);
    return suitsOutput(spec, settings.output) && (tab === "mapping" || appliesTo(spec, knownReport(item)));
  };
  return MODEL_SPECS.filter((spec) => tabOf(spec, item) === tab && (matters(spec) || spec.name in item.options || spec.name === revealed));
}
