// A call in Go's wasm pushes a return address on Go's own stack, and afterwards branches out of the function if the
// goroutine is being switched. A failed check for nil or for bounds is such a call too, and those are a third of all.
//
// This pass gives all checks of a function one call, as if a nil pointer had been read. Go's runtime takes that to be
// possible anywhere, so it does not mind whose return address it finds. Only the panic's message is less exact.

import { instruction, NO_RESULT, OP } from "./binary.js";
import { startOfValue } from "./peephole.js";

/** @import { Instruction } from "./binary.js" */

const PUSH = [OP.localGet, OP.i32Const, OP.i32Sub, OP.localTee, OP.globalSet, OP.localGet, OP.i64Const, OP.i64Store];
const CALL = [...PUSH, OP.i32Const, OP.call, OP.globalGet, OP.localSet];
const CALLEE = CALL.indexOf(OP.call);
const LAST_ARGUMENT = 8;

// The same bytes after every call compress better than a branch, whose distance varies.
const UNWIND = [instruction(OP.if, NO_RESULT), instruction(OP.i32Const, 1), instruction(OP.return), instruction(OP.end)];

export const NIL_MESSAGE = "invalid memory address or nil pointer dereference";
export const CHECK_MESSAGE = "an index is out of its range, or a pointer is nil";

/**
 * @param {Instruction[]} code a function
 * @param {string[]} names of all functions
 * @returns {Instruction[]} in which the end of each call that can be resumed says what it calls
 */
export function withPlainCalls(code, names) {
  // Go puts a block around a function that calls, to leave it by. That is where the one panic goes.
  const [blockEnd, result] = code.slice(-3);
  if (blockEnd.op !== OP.end || result.op !== OP.i32Const) return code;
  /** @type {Instruction[]} */
  const out = [];
  /** @type {Instruction[] | undefined} */
  let panic;
  for (let at = 0, depth = 0; at < code.length - 2; at++) {
    const next = code[at];
    if (next.op >= OP.block && next.op <= OP.if) depth++;
    if (next.op === OP.end) depth--;
    const call = next.op === OP.brIf && next.numbers[0] === depth - 1 && out.slice(-CALL.length);
    if (!call) {
      out.push(next);
      continue;
    }
    const callee = CALL.every((op, i) => call[i].op === op) ? names[call[CALLEE].numbers[0]] : "";
    if (callee !== "runtime.sigpanic" && !callee.startsWith("runtime.goPanic")) {
      out.push(...UNWIND.slice(0, -1), { ...UNWIND[3], callee });
      continue;
    }
    out.length -= CALL.length;
    panic ??= [...call.slice(0, CALLEE), instruction(OP.call, names.indexOf("runtime.sigpanic"))];
    if (callee !== "runtime.sigpanic") dropArguments(out);
    if (out.at(-1)?.op === OP.if && code[at + 1].op === OP.end) {
      out.splice(-1, 1, instruction(OP.brIf, --depth - 1));
      at++;
    } else {
      out.push(instruction(OP.br, depth - 1));
    }
  }
  return [...out, ...(panic ?? [result]), instruction(OP.end)];
}

/** @param {Instruction[]} code that ends by storing an index and a length */
function dropArguments(code) {
  for (let left = 2; left > 0; left--) {
    const store = code[code.length - 1];
    if (store.op !== OP.i64Store || store.numbers[1] > LAST_ARGUMENT) return;
    const address = startOfValue(code, code.length - 1) - 1;
    if (code[address]?.op !== OP.localGet) return;
    code.length = address;
  }
}
