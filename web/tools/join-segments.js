// Go's linker leaves each run of zeros out of a module's data, which cuts it into some hundred thousand segments.
// Their headers compress far worse than the zeros would, so the build joins them again.

const HEADER_LENGTH = 8;
const DATA_SECTION = 11;
const I32_CONST = 0x41;
const END = 0x0b;

class Cursor {
  at = 0;

  /** @param {Buffer} bytes */
  constructor(bytes) {
    this.bytes = bytes;
  }

  /** Reads a LEB128 number that is not negative. */
  number() {
    let value = 0;
    for (let weight = 1, byte = 0x80; byte & 0x80; weight *= 0x80) {
      byte = this.bytes[this.at++];
      value += (byte & 0x7f) * weight;
    }
    return value;
  }

  /** Reads a length, and that many bytes. */
  block() {
    const length = this.number();
    return this.bytes.subarray(this.at, (this.at += length));
  }

  /** @param {number[]} wanted */
  expect(...wanted) {
    if (wanted.some((byte) => this.bytes[this.at++] !== byte)) throw new Error("a data segment is not of the kind that Go writes");
  }
}

/**
 * LEB128 at its full width, which reads the same as signed and as unsigned.
 * @param {number} value
 */
const encoded = (value) => [0, 7, 14, 21, 28].map((shift) => ((value >> shift) & 0x7f) | (shift < 28 ? 0x80 : 0));

/**
 * @param {Buffer} section
 * @param {(memory: Buffer) => void} edit
 */
function asOneSegment(section, edit) {
  const cursor = new Cursor(section);
  const segments = Array.from({ length: cursor.number() }, () => {
    cursor.expect(0, I32_CONST);
    const address = cursor.number();
    cursor.expect(END);
    return { address, bytes: cursor.block() };
  });
  const start = segments.reduce((least, { address }) => Math.min(least, address), Infinity);
  const end = segments.reduce((most, { address, bytes }) => Math.max(most, address + bytes.length), 0);
  const memory = Buffer.alloc(end);
  for (const { address, bytes } of segments) memory.set(bytes, address);
  edit(memory);
  return Buffer.concat([Buffer.of(1, 0, I32_CONST, ...encoded(start), END, ...encoded(end - start)), memory.subarray(start)]);
}

/**
 * Returns a module that starts with the same memory, from a single data segment.
 * @param {Buffer} module
 * @param {(memory: Buffer) => void} [edit] may change that memory
 */
export function joinSegments(module, edit = () => {}) {
  const parts = [module.subarray(0, HEADER_LENGTH)];
  for (const cursor = new Cursor(module.subarray(HEADER_LENGTH)); cursor.at < cursor.bytes.length; ) {
    const id = cursor.number();
    const section = id === DATA_SECTION ? asOneSegment(cursor.block(), edit) : cursor.block();
    parts.push(Buffer.of(id, ...encoded(section.length)), section);
  }
  return Buffer.concat(parts);
}
