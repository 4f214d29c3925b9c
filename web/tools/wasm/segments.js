// Go's linker leaves each run of zeros out of a module's data, which cuts it into some hundred thousand segments.
// Their headers compress far worse than the zeros would, so the build joins them again.

import { Cursor, encoded, OP, withLength } from "./binary.js";

/**
 * Returns a data section that gives the same memory from a single segment.
 * @param {Buffer} section
 * @param {(memory: Buffer) => void} edit may change that memory
 */
export function joinSegments(section, edit) {
  const cursor = new Cursor(section);
  const segments = Array.from({ length: cursor.number() }, () => {
    cursor.expect(0, OP.i32Const);
    const address = cursor.number();
    cursor.expect(OP.end);
    return { address, bytes: cursor.block() };
  });
  const start = segments.reduce((least, { address }) => Math.min(least, address), Infinity);
  const memory = Buffer.alloc(segments.reduce((most, { address, bytes }) => Math.max(most, address + bytes.length), 0));
  for (const { address, bytes } of segments) memory.set(bytes, address);
  edit(memory);
  return Buffer.concat([Buffer.of(1, 0, OP.i32Const, ...encoded(start, true), OP.end), withLength(memory.subarray(start))]);
}
