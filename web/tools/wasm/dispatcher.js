// So that a goroutine can resume anywhere, Go compiles a function to a loop around one table of all its parts:
//
//   loop  block block … (br_table on the local PC)  end  PART 0  end  PART 1  end … PART n  end
//
// and each jump to `i32.const pc; local.set PC; br loop`. See cmd/internal/obj/wasm/wasmobj.go.

import { instruction, OP } from "./binary.js";

/** @import { Instruction } from "./binary.js" */

export const PC = 0;

/**
 * An instruction of a part, inside `depth` blocks of the part's own. It may be a jump to the `pc` of a `target`
 * part, or a branch that `leaves` the loop and so many more blocks.
 * @typedef {Instruction & { depth: number, target?: number, pc?: number, leaves?: number }} Step
 */

/**
 * @typedef {object} Dispatcher
 * @property {Instruction[]} before the function up to the loop
 * @property {number[]} table the part of each PC
 * @property {Step[][]} parts
 * @property {Map<number, number>} resumes the part of each PC at which a goroutine may go on, but for the start
 * @property {Instruction[]} after the function past the loop
 */

/**
 * Takes a function apart, unless it has another shape, as those without jumps and those written by hand do.
 * @param {Instruction[]} code
 * @returns {Dispatcher | undefined}
 */
export function readDispatcher(code) {
  const start = code.findIndex(({ op }) => op === OP.loop || op === OP.end);
  if (code[start].op !== OP.loop) return undefined;
  const count = code.slice(start + 1).findIndex(({ op }) => op !== OP.block);
  const [get, { op, numbers: table }] = code.slice(start + 1 + count);
  if (get.op !== OP.localGet || get.numbers[0] !== PC || op !== OP.brTable) return undefined;
  const rest = code.slice(start + count + 4).reverse();
  const parts = Array.from({ length: count }, (_, part) => readPart(rest, table, count - 1 - part));
  // A jump to a part that only leaves, as those of failed checks do, can leave by itself.
  for (const step of parts.flat()) {
    const first = parts[step.target ?? -1]?.[0];
    if (first?.op === OP.br && first.leaves !== undefined) Object.assign(step, { leaves: first.leaves, target: undefined });
  }
  return { before: code.slice(0, start), table, parts, resumes: resumesOf(parts, table), after: rest.reverse() };
}

const NEVER_RETURNS = /^runtime\.(gopanic|throw|fatal|panic(divide|shift|dottype.|rangestate|wrap|unsafe\w+))$/;

/**
 * A goroutine resumes after a call, or, on recovering, at the call that runs what was deferred.
 * @param {Step[][]} parts
 * @param {number[]} table
 */
function resumesOf(parts, table) {
  const resuming = new Set();
  for (const [part, steps] of parts.entries()) {
    const callee = steps.at(-1)?.callee;
    if (callee === undefined) continue;
    if (NEVER_RETURNS.test(callee)) steps.push({ ...instruction(OP.unreachable), depth: 0 });
    else resuming.add(part + 1);
    if (callee === "runtime.deferreturn" && part > 0) resuming.add(part);
  }
  return new Map([...table.entries()].filter(([, part]) => resuming.has(part)));
}

/**
 * @param {Instruction[]} rest the code that is left, backwards
 * @param {number[]} table
 * @param {number} blocksAround between the part and the loop
 */
function readPart(rest, table, blocksAround) {
  /** @type {Step[]} */
  const steps = [];
  for (let depth = 0; ;) {
    const next = /** @type {Instruction} */ (rest.pop());
    const { op, numbers } = next;
    if (op === OP.end && depth-- === 0) return steps;
    /** @type {Step} */
    const step = { op, numbers, bytes: next.bytes, callee: next.callee, depth };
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
