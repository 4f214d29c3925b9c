import { Cursor, encoded, HEADER_LENGTH, SECTION, sectionsOf, withLength } from "./binary.js";
import { withDirectJumps } from "./jumps.js";
import { joinSegments } from "./segments.js";
import { blankTracebackTables } from "./traceback-tables.js";

/**
 * Makes a module from Go smaller and faster, without changing what it does. The passes rest on how one release
 * lays out code and tables, which is why go.js pins it.
 * @param {Buffer} module
 * @param {{ tracebacks?: boolean }} [keep]
 */
export function tune(module, keep = {}) {
  const parts = [module.subarray(0, HEADER_LENGTH)];
  for (const { id, bytes } of sectionsOf(module)) {
    let section = bytes;
    if (id === SECTION.code) section = mapFunctions(section, withDirectJumps);
    if (id === SECTION.data) section = joinSegments(section, keep.tracebacks ? () => {} : blankTracebackTables);
    parts.push(Buffer.of(id), withLength(section));
  }
  return Buffer.concat(parts);
}

/**
 * @param {Buffer} section
 * @param {(body: Buffer) => Buffer} change
 */
function mapFunctions(section, change) {
  const cursor = new Cursor(section);
  const bodies = Array.from({ length: cursor.number() }, () => withLength(change(cursor.block())));
  return Buffer.concat([Buffer.from(encoded(bodies.length)), ...bodies]);
}
