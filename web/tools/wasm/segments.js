// Go's linker leaves each run of zeros out of a module's data, which cuts it into some hundred thousand segments.
// Their headers compress far worse than the zeros would, so the build joins them again.

import { Cursor, encoded, OP, withLength } from "./binary.js";

/**
 * Returns the memory that a data section gives, from address 0, and the first address that it sets.
 * @param {Buffer} section
 */
export function memoryOf(section) {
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
  return { memory, start };
}

/** @param {{ memory: Buffer, start: number }} data */
export const asOneSegment = ({ memory, start }) =>
  Buffer.concat([Buffer.of(1, 0, OP.i32Const, ...encoded(start, true), OP.end), withLength(memory.subarray(start))]);
