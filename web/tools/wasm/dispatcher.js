// So that a goroutine can resume anywhere, Go compiles a function to a loop around one table of all its parts:
//
//   loop  block block … (br_table on the local PC)  end  PART 0  end  PART 1  end … PART n  end
//
// and each jump to `i32.const pc; local.set PC; br loop`. See cmd/internal/obj/wasm/wasmobj.go.

import { Cursor, OP } from "./binary.js";

/** @import { Instruction } from "./binary.js" */

export const PC = 0;

/**
 * An instruction of a part, inside `depth` blocks of the part's own. It may be a jump to the `pc` of a `target`
 * part, or a branch that `leaves` the loop and so many more blocks.
 * @typedef {Instruction & { depth: number, target?: number, pc?: number, leaves?: number }} Step
 */

/**
 * @typedef {object} Dispatcher
 * @property {Buffer} before the function up to the loop
 * @property {number[]} table the part of each PC
 * @property {Step[][]} parts
 * @property {Buffer} after the function past the loop
 */

/**
 * Takes a function apart, unless it has another shape, as those without jumps and those written by hand do.
 * @param {Buffer} body
 * @returns {Dispatcher | undefined}
 */
export function readDispatcher(body) {
  const cursor = new Cursor(body);
  for (let locals = cursor.number(); locals > 0; locals--, cursor.at++) cursor.number();
  let start;
  let next;
  do {
    start = cursor.at;
    next = cursor.instruction();
  } while (next.op !== OP.loop && next.op !== OP.end);
  if (next.op !== OP.loop) return undefined;

  let count = 0;
  while ((next = cursor.instruction()).op === OP.block) count++;
  if (next.op !== OP.localGet || next.numbers[0] !== PC) return undefined;
  const { op, numbers: table } = cursor.instruction();
  if (op !== OP.brTable) return undefined;
  cursor.expect(OP.end);
  const parts = Array.from({ length: count }, (_, part) => readPart(cursor, table, count - 1 - part));
  return { before: body.subarray(0, start), table, parts, after: body.subarray(cursor.at) };
}

/**
 * @param {Cursor} cursor
 * @param {number[]} table
 * @param {number} blocksAround between the part and the loop
 */
function readPart(cursor, table, blocksAround) {
  /** @type {Step[]} */
  const steps = [];
  for (let depth = 0; ;) {
    const instruction = cursor.instruction();
    const { op, numbers } = instruction;
    if (op === OP.end && depth-- === 0) return steps;
    /** @type {Step} */
    const step = { ...instruction, depth };
    if (op >= OP.block && op <= OP.if) depth++;
    if (op >= OP.br && op <= OP.brTable && Math.max(...numbers) >= depth) {
      const outward = numbers[0] - depth - blocksAround;
      if (op === OP.brTable || outward < 0) throw new Error("a branch is not of a kind that Go writes");
      if (outward > 0) {
        step.leaves = outward - 1;
      } else {
        const [constant, set] = steps.splice(-2);
        if (op !== OP.br || constant.op !== OP.i32Const || set.op !== OP.localSet) throw new Error("a jump is not as Go writes it");
        step.pc = Math.min(constant.numbers[0], table.length - 1);
        step.target = table[step.pc];
      }
    }
    steps.push(step);
  }
}
