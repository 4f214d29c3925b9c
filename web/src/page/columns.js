// The user gives a role to an attribute, while the `column` option gives an attribute to a role.

/** @import { Attribute, Source } from "../api.js" */
/** @import { Item } from "./state.js" */

/** @typedef {Record<string, string>} Columns the `column` option */

/**
 * The role of an attribute, counting a choice that has not been converted yet.
 * @param {Attribute} attribute
 * @param {Columns} columns
 */
export function roleOf({ name, role }, columns) {
  return Object.keys(columns).find((key) => columns[key] === name) ?? (role in columns ? "" : role);
}

/**
 * The `column` option for the user's choices. It is worked out anew from the first guesses, so a role that an
 * attribute has only passed through goes back to its owner. A role that its attribute has left stays empty, so that
 * no other moves unasked; only a position must be found again.
 * @param {Item["roles"]} choices "" is no role
 * @param {Source[]} captures as they were guessed
 * @returns {Columns}
 */
export function columnsFor(choices, captures) {
  const guessed = new Map(captures.flatMap(({ attributes = [] }) => attributes.map(({ name, role }) => [name, role])));
  /** @type {Columns} */
  const columns = {};
  for (const [name, role] of choices) {
    const former = guessed.get(name);
    if (former && !(former === "position" && role)) columns[former] = "none";
  }
  for (const [name, role] of choices) if (role) columns[role] = name;
  return columns;
}

/**
 * Text that is equal for models whose captures have the same header.
 * @param {Source[]} captures
 */
export function headerOf(captures) {
  const headers = captures.map(({ attributes = [] }) =>
    attributes
      .map(({ name }) => name)
      .sort()
      .join(","),
  );
  return [...new Set(headers)].join("\n");
}
