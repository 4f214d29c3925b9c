/** @import { Attribute, Source } from "../api.js" */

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
 * The `column` option after the user gives an attribute a role, or "" for none. The role it had stays
 * empty, so that no other attribute moves unasked; only a position must be found again.
 * @param {Columns} columns
 * @param {Attribute} attribute
 * @param {string} role
 * @returns {Columns}
 */
export function withRole(columns, attribute, role) {
  const changed = { ...columns };
  const former = roleOf(attribute, columns);
  if (former === "position" && role) delete changed.position;
  else if (former) changed[former] = "none";
  if (role) changed[role] = attribute.name;
  return changed;
}

/**
 * Text that is equal for models whose captures have the same header.
 * @param {Source[]} captures
 */
export function headerOf(captures) {
  const headers = captures.map(({ attributes = [] }) => attributes.map(({ name }) => name).join(","));
  return [...new Set(headers)].join("\n");
}
