// Messages in the form that the core gives them: an English template, which is also its key for translating.

/** @typedef {{ template: string, args?: Arg[] }} Text */

/**
 * @typedef {object} Arg
 * @property {"text" | "number" | "file" | "option" | "names" | "phrase"} kind
 * @property {string} text as the English message has it
 * @property {string} [option]
 * @property {string} [value] of an option, or the path of a file
 * @property {string[]} [names]
 * @property {number} [more] names that are not listed
 * @property {Text} [phrase]
 */

/** @param {readonly string[]} literals of a tagged template */
export const keyOf = (literals) => literals.reduce((key, literal, index) => `${key}{${index - 1}}${literal}`);

/**
 * The literal parts of a template, with its arguments between them.
 * @template T
 * @param {string} template
 * @param {T[]} args
 */
export const filled = (template, args) => template.split(/\{(\d+)\}/).map((part, index) => (index % 2 ? args[Number(part)] : part));

/**
 * A tag for a message that is kept now, and put into the user's language whenever it is shown.
 * @param {TemplateStringsArray} literals
 * @param {string[]} values
 * @returns {Text}
 */
export const say = (literals, ...values) => ({ template: keyOf(literals), args: values.map((text) => ({ kind: "text", text })) });

/** @param {Text} text */
export const inEnglish = ({ template, args = [] }) =>
  filled(
    template,
    args.map(({ text }) => text),
  ).join("");

/** An error whose message can be translated. */
export class Problem extends Error {
  /** @param {Text} text */
  constructor(text) {
    super(inEnglish(text));
    this.text = text;
  }
}

/** @param {unknown} error */
export function textOf(error) {
  // By its shape, since the viewer is bundled with a copy of the class.
  if (error instanceof Error && "text" in error) return /** @type {Problem} */ (error).text;
  return say`Something went wrong: ${error instanceof Error ? error.message : String(error)}`;
}

/** The file store gives this to the core, whose message has it as plain text. */
export const UNREADABLE = say`the file was changed, moved or deleted after it was chosen; add it again`;
