import generated from "../../build/option-specs.json" with { type: "json" };
import { spelledOut } from "./text.js";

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
 * @property {string} [value] the form of its value, such as "SOURCE=TARGET"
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
export const VERSION = generated.version;
export const INPUT_FORMATS = generated.inputs;
export const OUTPUT_FORMATS = generated.outputs;

/** The options that hold for all models, and stand beside the download button. */
export const OUTPUT_SPECS = SPECS.filter(({ name }) => ["format", "meshLayout", "optimize", "compression"].includes(name));

/** The options of one model. Combining is done in the list of models. */
export const MODEL_SPECS = SPECS.filter((spec) => !OUTPUT_SPECS.includes(spec) && spec.name !== "combine");

/** The options that name nothing in one file, and so can be copied to other models and remembered. */
export const PORTABLE_SPECS = MODEL_SPECS.filter(({ kind, name }) => kind !== "pairs" && kind !== "list" && name !== "draws");

/** @param {string} name */
export const specOf = (name) => SPECS.find((spec) => spec.name === name);

/** @param {Options} options */
export const formatOf = ({ format }) => OUTPUT_FORMATS.find(({ name }) => name === format) ?? OUTPUT_FORMATS[0];

/**
 * Whether an option does anything with some output settings.
 * @param {Spec} spec
 * @param {Options} output
 * @returns {boolean}
 */
export function suitsOutput({ name, outputs }, output) {
  if (
    name === "compression" &&
    !outputInForce(
      output,
      OUTPUT_SPECS.filter((spec) => spec.name === "optimize"),
    ).optimize
  )
    return false;
  return !outputs || outputs.includes(formatOf(output).name);
}

/**
 * The output settings without those whose control is hidden, which are kept for when it shows again.
 * @param {Options} output
 */
export const outputInForce = (output, specs = OUTPUT_SPECS) =>
  pick(
    specs.filter((spec) => suitsOutput(spec, output)),
    output,
  );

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
  if (spec.kind === "text") return typeof value === "string";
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
  const chosen = specs.filter(({ name, choices }) => {
    const value = options[name];
    return value && value !== choices?.[0] && (typeof value !== "object" || Object.keys(value).length > 0);
  });
  return Object.fromEntries(chosen.map(({ name }) => [name, options[name]]));
}

/**
 * The English name of one of an option's choices or keys.
 * @param {Spec} spec
 * @param {string} choice
 */
export const choiceName = ({ name }, choice) =>
  (name === "format" && OUTPUT_FORMATS.find((format) => format.name === choice)?.label) || spelledOut(choice || "none");
