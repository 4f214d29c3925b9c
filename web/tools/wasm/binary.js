// As much of WebAssembly's binary format as the passes in this folder need.

export const OP = {
  block: 0x02,
  loop: 0x03,
  if: 0x04,
  end: 0x0b,
  br: 0x0c,
  brIf: 0x0d,
  brTable: 0x0e,
  callIndirect: 0x11,
  localGet: 0x20,
  localSet: 0x21,
  i32Const: 0x41,
  i32Sub: 0x6b,
};
export const NO_RESULT = 0x40;
export const SECTION = { custom: 0, code: 10, data: 11 };
export const HEADER_LENGTH = 8;

/** @typedef {{ op: number, numbers: number[], bytes: Buffer }} Instruction */

export class Cursor {
  at = 0;

  /** @param {Buffer} bytes */
  constructor(bytes) {
    this.bytes = bytes;
  }

  get done() {
    return this.at >= this.bytes.length;
  }

  /** Reads a LEB128 number. One that is negative is passed over rightly, but its value is wrong. */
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
    if (wanted.some((byte) => this.bytes[this.at++] !== byte)) throw new Error("the module is not of the kind that Go writes");
  }

  /** @returns {Instruction} */
  instruction() {
    const start = this.at;
    const op = this.bytes[this.at++];
    const numbers = [];
    for (let count = this.#operands(op); count > 0; count--) numbers.push(this.number());
    return { op, numbers, bytes: this.bytes.subarray(start, this.at) };
  }

  /**
   * Reads up to an instruction's LEB128 operands, and counts them.
   * @param {number} op
   */
  #operands(op) {
    if (op === OP.brTable) return this.number() + 1;
    if (op === 0xfc) return { 10: 2, 11: 1 }[this.number()] ?? 0; // memory.copy, memory.fill, saturating conversions
    if (op === 0x43 || op === 0x44) this.at += op === 0x43 ? 4 : 8; // a float
    if (op === OP.callIndirect || (op >= 0x28 && op <= 0x3e)) return 2; // loads and stores
    if (op > 0xc4) throw new Error(`the instruction ${op} is not known`);
    return Number(
      (op >= 0x02 && op <= 0x04) ||
        op === OP.br ||
        op === OP.brIf ||
        op === 0x10 ||
        (op >= 0x20 && op <= 0x24) ||
        (op >= 0x3f && op <= 0x42),
    );
  }
}

/**
 * LEB128 of a number that is not negative. A constant is signed, and needs a clear top bit.
 * @param {number} value
 * @param {boolean} [signed]
 * @returns {number[]}
 */
export const encoded = (value, signed) =>
  value < (signed ? 0x40 : 0x80) ? [value] : [(value & 0x7f) | 0x80, ...encoded(value >>> 7, signed)];

/** @param {Buffer} bytes */
export const withLength = (bytes) => Buffer.concat([Buffer.from(encoded(bytes.length)), bytes]);

/** @param {Buffer} module */
export function sectionsOf(module) {
  const sections = [];
  for (const cursor = new Cursor(module.subarray(HEADER_LENGTH)); !cursor.done;)
    sections.push({ id: cursor.number(), bytes: cursor.block() });
  return sections;
}
