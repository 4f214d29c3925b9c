import { Cursor, encoded, withLength } from "./binary.js";
import { withDirectJumps } from "./jumps.js";
import { joinSegments } from "./segments.js";
import { blankTracebackTables } from "./traceback-tables.js";

/** The passes rest on how this release lays out code and tables. What any other builds is shipped as it is. */
export const KNOWN_GO = /^go1\.26(\.|$)/;

const HEADER_LENGTH = 8;
const CODE_SECTION = 10;
const DATA_SECTION = 11;

/**
 * Makes a module from Go smaller and faster, without changing what it does.
 * @param {Buffer} module
 * @param {{ tracebacks?: boolean }} [keep]
 */
export function tune(module, keep = {}) {
  const parts = [module.subarray(0, HEADER_LENGTH)];
  for (const cursor = new Cursor(module.subarray(HEADER_LENGTH)); !cursor.done; ) {
    const id = cursor.number();
    let section = cursor.block();
    if (id === CODE_SECTION) section = mapFunctions(section, withDirectJumps);
    if (id === DATA_SECTION) section = joinSegments(section, keep.tracebacks ? () => {} : blankTracebackTables);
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
