// Go computes in 64 bits and addresses in 32, and converts between them wherever they meet. A browser's first,
// quick compiler runs each of those conversions, and most of a short job is spent in its code.

import { accessing, instruction, isConstant, OP } from "./binary.js";

/** @import { Instruction } from "./binary.js" */

/** The comparison that gives the opposite, for integers and for the equality of floats. */
const OPPOSITES = new Map(
  [
    ...[OP.i32Eq, OP.i64Eq].flatMap((eq) =>
      [
        [0, 1],
        [2, 8],
        [3, 9],
        [4, 6],
        [5, 7],
      ].map(([a, b]) => [eq + a, eq + b]),
    ),
    ...[OP.f32Eq, OP.f64Eq].map((eq) => [eq, eq + 1]),
  ].flatMap(
    ([a, b]) =>
      /** @type {[number, number][]} */ ([
        [a, b],
        [b, a],
      ]),
  ),
);

/**
 * Shortens a function's code.
 * @param {Instruction[]} code
 */
export function tightened(code) {
  /** @type {Instruction[]} */
  const out = [];
  /** @param {number[]} ops */
  const endsWith = (...ops) => ops.every((op, at) => out[out.length - ops.length + at]?.op === op);
  for (const next of code) {
    const { op } = next;
    const last = out[out.length - 1];
    if (op === OP.nop) continue;
    if (op === OP.i32Wrap && last.op === OP.i64ExtendU) out.pop();
    else if (op === OP.i32Wrap && last.op === OP.i64Const && isConstant(last))
      out[out.length - 1] = instruction(OP.i32Const, last.numbers[0]);
    else if (op === OP.i32Wrap && endsWith(OP.i64ExtendU, OP.i64Const, OP.i64Add) && isConstant(out[out.length - 2])) {
      out.splice(-3, 3, instruction(OP.i32Const, out[out.length - 2].numbers[0]), instruction(OP.i32Add));
    } else if (op === OP.i64Eqz && last.op === OP.i64ExtendU) out[out.length - 1] = instruction(OP.i32Eqz);
    else if (op === OP.i32Eqz && OPPOSITES.has(last.op)) out[out.length - 1] = instruction(OPPOSITES.get(last.op) ?? op);
    else if (op >= OP.firstLoad && op <= OP.lastStore) out.push(withOffset(next, out));
    else if (op === OP.return && endsWith(...RELEASE, ...RELEASE, OP.i32Const))
      out.push(...joinedRelease(out.splice(-2 * RELEASE.length - 1)), next);
    else out.push(next);
  }
  return out;
}

/** A function ends by releasing its frame, and then its return address. */
const RELEASE = [OP.localGet, OP.i32Const, OP.i32Add, OP.localTee, OP.globalSet];

/** @param {Instruction[]} releases and the function's result */
function joinedRelease([pointer, frame, add, , set, , address, , , , result]) {
  return [pointer, instruction(OP.i32Const, frame.numbers[0] + address.numbers[0]), add, set, result];
}

/**
 * Moves a constant that is added to the stack pointer, the one 32-bit address in a local, into a load or a store.
 * @param {Instruction} access
 * @param {Instruction[]} out the code before it
 */
function withOffset(access, out) {
  const end = access.op >= OP.firstStore ? startOfValue(out, out.length) : out.length;
  const constant = out[end - 2];
  if (out[end - 1]?.op !== OP.i32Add || constant.op !== OP.i32Const || out[end - 3].op !== OP.localGet || !isConstant(constant))
    return access;
  out.splice(end - 2, 2);
  return accessing(access.op, access.numbers[1] + constant.numbers[0], access.numbers[0]);
}

/**
 * Finds where the code starts that leaves the last value before `end`, or gives -1 if that is more than arithmetic.
 * @param {Instruction[]} code
 * @param {number} end
 */
export function startOfValue(code, end) {
  for (let at = end - 1, wanted = 1; at >= 0; at--) {
    const operands = operandsOf(code[at].op);
    if (operands < 0) break;
    if ((wanted += operands - 1) === 0) return at;
  }
  return -1;
}

/** The ranges of instructions that make one value of two: comparisons and arithmetic, of each of the four types. */
const BINARY = [
  [0x46, 0x4f],
  [0x51, 0x66],
  [0x6a, 0x78],
  [0x7c, 0x8a],
  [0x92, 0x98],
  [0xa0, 0xa6],
];

/** @param {number} op */
function operandsOf(op) {
  if (op === OP.localGet || op === OP.globalGet || (op >= OP.i32Const && op <= OP.f64Const)) return 0;
  if (op === OP.select) return 3;
  if (BINARY.some(([first, last]) => op >= first && op <= last)) return 2;
  return op === OP.localTee || (op >= OP.firstLoad && op < OP.firstStore) || (op >= OP.i32Eqz && op <= OP.lastPlain) ? 1 : -1;
}
