// As much of WebAssembly's binary format as the passes in this folder need.

export const OP = {
  unreachable: 0x00,
  nop: 0x01,
  block: 0x02,
  loop: 0x03,
  if: 0x04,
  end: 0x0b,
  br: 0x0c,
  brIf: 0x0d,
  brTable: 0x0e,
  return: 0x0f,
  call: 0x10,
  callIndirect: 0x11,
  select: 0x1b,
  localGet: 0x20,
  localSet: 0x21,
  localTee: 0x22,
  globalGet: 0x23,
  globalSet: 0x24,
  firstLoad: 0x28,
  firstStore: 0x36,
  i64Store: 0x37,
  lastStore: 0x3e,
  i32Const: 0x41,
  i64Const: 0x42,
  f64Const: 0x44,
  i32Eqz: 0x45,
  i32Eq: 0x46,
  i64Eqz: 0x50,
  i64Eq: 0x51,
  f32Eq: 0x5b,
  f64Eq: 0x61,
  i32Add: 0x6a,
  i32Sub: 0x6b,
  i64Add: 0x7c,
  i32Wrap: 0xa7,
  i64ExtendU: 0xad,
  lastPlain: 0xc4,
};
export const NO_RESULT = 0x40;
export const SECTION = { custom: 0, import: 2, code: 10, data: 11 };
export const HEADER_LENGTH = 8;

/** @typedef {{ op: number, numbers: number[], bytes: number[], callee?: string }} Instruction */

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
    const bytes = [];
    for (let at = start; at < this.at; at++) bytes.push(this.bytes[at]);
    return { op, numbers, bytes };
  }

  /**
   * Reads up to an instruction's LEB128 operands, and counts them.
   * @param {number} op
   */
  #operands(op) {
    if (op === OP.brTable) return this.number() + 1;
    if (op === 0xfc) return { 10: 2, 11: 1 }[this.number()] ?? 0; // memory.copy, memory.fill, saturating conversions
    if (op === 0x43 || op === 0x44) this.at += op === 0x43 ? 4 : 8; // a float
    if (op === OP.callIndirect || (op >= OP.firstLoad && op <= OP.lastStore)) return 2; // loads and stores
    if (op > OP.lastPlain) throw new Error(`the instruction ${op} is not known`);
    return Number(
      (op >= 0x02 && op <= 0x04) ||
        op === OP.br ||
        op === OP.brIf ||
        op === OP.call ||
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

/**
 * @param {number} op
 * @param {number[]} numbers none of which is negative
 * @returns {Instruction}
 */
export function instruction(op, ...numbers) {
  const isSigned = op === OP.i32Const || op === OP.i64Const;
  return { op, numbers, bytes: [op, ...numbers.flatMap((number) => encoded(number, isSigned))] };
}

/** @type {(op: number, offset: number, alignment?: number) => Instruction} a load or a store */
export const accessing = (op, offset, alignment = 0) => instruction(op, alignment, offset);

/**
 * Whether an integer constant is one that a 32-bit address can be: not negative, and small enough.
 * @param {Instruction} constant
 */
export const isConstant = ({ numbers, bytes }) => (bytes[bytes.length - 1] & 0x40) === 0 && numbers[0] < 2 ** 31;

/** @param {Buffer} body a function */
export function readFunction(body) {
  const cursor = new Cursor(body);
  for (let locals = cursor.number(); locals > 0; locals--, cursor.at++) cursor.number();
  const locals = body.subarray(0, cursor.at);
  const code = [];
  while (!cursor.done) code.push(cursor.instruction());
  return { locals, code };
}

/** @param {Instruction[]} code */
export function bytesOf(code) {
  const bytes = [];
  for (const step of code) for (const byte of step.bytes) bytes.push(byte);
  return bytes;
}
