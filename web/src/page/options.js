import generated from "../../build/option-specs.json" with { type: "json" };

/** @import { Options, Report } from "../api.js" */

/**
 * An option as core/options.go defines it.
 * @typedef {object} Spec
 * @property {keyof Options} name
 * @property {string} flag
 * @property {"boolean" | "number" | "integer" | "choice" | "text" | "list" | "pairs"} kind
 * @property {string} label
 * @property {string} help
 * @property {string} group
 * @property {string[]} [inputs] the formats that it applies to; none means all
 * @property {string[]} [outputs]
 * @property {keyof Report["counts"]} [needs] a count that must not be zero
 * @property {string[]} [choices] the first is the default
 * @property {string[]} [keys]
 * @property {number} [above]
 * @property {number} [below]
 * @property {number} [most]
 */

export const SPECS = /** @type {Spec[]} */ (generated.options);
export const INPUT_FORMATS = generated.inputs;
export const OUTPUT_FORMATS = generated.outputs;

/** The options that choose the kind of output. They hold for all models, and stand beside the download button. */
export const OUTPUT_SPECS = SPECS.filter((spec) => spec.name === "format" || spec.outputs);

/** The options of one model that have a single value. Combining is done in the list of models. */
export const MODEL_SPECS = SPECS.filter(
  (spec) => !OUTPUT_SPECS.includes(spec) && !["pairs", "list"].includes(spec.kind) && spec.name !== "combine",
);

/** @param {string} name */
export const specOf = (name) => SPECS.find((spec) => spec.name === name);

/**
 * @param {Spec} spec
 * @param {Report} report
 */
export function appliesTo(spec, report) {
  if (spec.needs && report.counts[spec.needs] === 0) return false;
  return !spec.inputs || report.sources.some((source) => spec.inputs?.includes(source.format));
}

/**
 * Whether a value is one that a single-valued option takes.
 * @param {Spec} spec
 * @param {unknown} value
 */
export function accepts(spec, value) {
  if (spec.kind === "boolean") return typeof value === "boolean";
  if (spec.kind === "choice") return spec.choices?.some((choice) => choice === value) ?? false;
  if (typeof value !== "number" || (spec.kind === "integer" && !Number.isSafeInteger(value))) return false;
  return value > (spec.above ?? -Infinity) && value < (spec.below ?? Infinity) && value <= (spec.most ?? Infinity);
}

/**
 * The given options among some specs, without those at their default.
 * @param {Spec[]} specs
 * @param {Partial<Record<keyof Options, unknown>>} options
 * @returns {Options}
 */
export function pick(specs, options) {
  const chosen = specs.filter(({ name, kind, choices }) => {
    const value = options[name];
    return value && value !== choices?.[0] && (kind !== "pairs" || Object.keys(value).length > 0);
  });
  return Object.fromEntries(chosen.map(({ name }) => [name, options[name]]));
}
