import { Cursor, encoded, HEADER_LENGTH, readFunction, SECTION, sectionsOf, withLength } from "./binary.js";
import { CHECK_MESSAGE, NIL_MESSAGE, withPlainCalls } from "./calls.js";
import { withDirectJumps } from "./jumps.js";
import { tightened } from "./peephole.js";
import { asOneSegment, memoryOf } from "./segments.js";
import { blankTracebackTables, functionNames } from "./traceback-tables.js";

/**
 * Makes a module from Go smaller and faster, without changing what it does. The passes rest on how one release
 * lays out code and tables, which is why go.js pins it.
 * @param {Buffer} module
 * @param {{ tracebacks?: boolean }} [keep]
 */
export function tune(module, keep = {}) {
  const sections = sectionsOf(module);
  const section = (/** @type {number} */ wanted) => sections[sections.findIndex(({ id }) => id === wanted)];
  const data = memoryOf(section(SECTION.data).bytes);
  const imports = new Cursor(section(SECTION.import).bytes).number();
  const names = [...Array(imports).fill(""), ...functionNames(data.memory)];

  const cursor = new Cursor(section(SECTION.code).bytes);
  const bodies = Array.from({ length: cursor.number() }, () => {
    const { locals, code } = readFunction(cursor.block());
    return withLength(Buffer.concat([locals, Buffer.from(withDirectJumps(withPlainCalls(tightened(code), names)))]));
  });
  if (imports + bodies.length !== names.length) throw new Error("Go's tables do not list the module's functions");
  section(SECTION.code).bytes = Buffer.concat([Buffer.from(encoded(bodies.length)), ...bodies]);

  data.memory.write(CHECK_MESSAGE, data.memory.indexOf(NIL_MESSAGE));
  if (!keep.tracebacks) blankTracebackTables(data.memory);
  section(SECTION.data).bytes = asOneSegment(data);
  return Buffer.concat([module.subarray(0, HEADER_LENGTH), ...sections.flatMap(({ id, bytes }) => [Buffer.of(id), withLength(bytes)])]);
}
