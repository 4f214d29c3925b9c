// Every jump in Go's wasm goes through the function's table (see dispatcher.js), which costs an indirect branch and
// hides all loops from the browser's optimiser. This pass makes forward jumps plain branches, and backward ones real
// loops. A loop that can be entered in the middle gets a small table of its own, by the same PC. That is sound
// because the PC is never past the part that runs: it is cleared on the way back to such a loop's start.

import { bytesOf, encoded, NO_RESULT, OP } from "./binary.js";
import { PC, readDispatcher } from "./dispatcher.js";
import { inFlowOrder } from "./order.js";

/** @import { Instruction } from "./binary.js" */
/** @import { Dispatcher, Step } from "./dispatcher.js" */

const CLEAR_PC = [OP.i32Const, 0, OP.localSet, PC];

/** One part, a loop over several, or the whole function. */
class Region {
  /** @type {Region[]} */
  inner = [];
  /** @type {Region | undefined} */
  outer;
  /** @type {Map<number, Region>} the inner region of each PC that enters past the start */
  entries = new Map();
  isTarget = false;
  /** Whether it, or a loop in it, has entries. */
  readsPC = false;

  /**
   * @param {number} first
   * @param {number} last
   */
  constructor(first, last) {
    this.first = first;
    this.last = last;
  }

  /** @param {number} part */
  holds(part) {
    return this.first <= part && part <= this.last;
  }
}

/**
 * @param {Instruction[]} code a function, as calls.js leaves it
 * @returns {number[]} its bytes
 */
export function withDirectJumps(code) {
  const dispatcher = readDispatcher(code);
  return dispatcher ? new Rewriter(inFlowOrder(dispatcher)).write() : bytesOf(code);
}

class Rewriter {
  /** @type {Region[]} by part */
  #leaves = [];
  /** @type {Map<number, Region>} by their first part */
  #loops = new Map();
  /** @type {Set<Step>} the jumps that enter a loop in the middle */
  #entering = new Set();
  /** @type {Map<Step, Region>} what a forward jump branches to */
  #goals = new Map();
  /** @type {Set<number>} the PCs that a table may meet */
  #coming;
  /** @type {{ region: Region, repeats: boolean }[]} the open blocks */
  #labels = [];
  /** @type {number[]} */
  #code = [];

  /** @param {Dispatcher} dispatcher */
  constructor(dispatcher) {
    this.dispatcher = dispatcher;
    this.whole = new Region(0, dispatcher.parts.length - 1);
    this.#coming = new Set([0, ...dispatcher.resumes.keys()]);
    this.#nest();
    this.#route();
  }

  #nest() {
    const { parts } = this.dispatcher;
    for (const [part, steps] of parts.entries()) {
      for (const { target = Infinity } of steps) if (target <= part) this.#loops.set(target, new Region(target, part));
    }
    let open = this.whole;
    for (const part of parts.keys()) {
      while (!open.holds(part) && open.outer) open = open.outer;
      for (const region of [this.#loops.get(part), (this.#leaves[part] = new Region(part, part))]) {
        if (!region) continue;
        region.outer = open;
        open.inner.push(region);
        // Loops that overlap must nest, so the outer one grows.
        for (let outer = open; outer.outer; outer = outer.outer) outer.last = Math.max(outer.last, region.last);
        if (region !== this.#leaves[part]) open = region;
      }
    }
  }

  #route() {
    const { parts, resumes } = this.dispatcher;
    for (const [pc, part] of resumes) this.#enter(part, pc, -1);
    for (const [from, steps] of parts.entries()) {
      for (const step of steps) {
        if (step.target === undefined || step.pc === undefined || step.target <= from) continue;
        const goal = this.#enter(step.target, step.pc, from);
        goal.isTarget = true;
        this.#goals.set(step, goal);
        if (goal.first === step.target) continue;
        this.#entering.add(step);
        this.#coming.add(step.pc);
      }
    }
  }

  /**
   * Lets a PC lead to its part through the regions that do not hold the part it comes from, and returns the outermost.
   * @param {number} part
   * @param {number} pc
   * @param {number} from
   */
  #enter(part, pc, from) {
    let region = this.#leaves[part];
    for (; region.outer && !region.outer.holds(from); region = region.outer) {
      if (region.outer.first === part) continue;
      region.outer.entries.set(pc, region);
      region.isTarget = true;
      for (let /** @type {Region | undefined} */ outer = region.outer; outer; outer = outer.outer) outer.readsPC = true;
    }
    return region;
  }

  write() {
    this.#region(this.whole);
    return bytesOf(this.dispatcher.before).concat(this.#code, bytesOf(this.dispatcher.after));
  }

  /** @param {Region} region */
  #region({ inner, entries }) {
    if (entries.size > 0) inner[0].isTarget = true;
    for (const region of inner.filter(({ isTarget }) => isTarget).reverse()) this.#open(region, false);
    if (entries.size > 0) this.#table(entries, inner[0]);
    for (const region of inner) {
      if (region.isTarget) this.#close();
      if (region.inner.length === 0) {
        this.#part(this.dispatcher.parts[region.first]);
      } else {
        this.#open(region, true);
        this.#region(region);
        this.#close();
      }
    }
  }

  /**
   * @param {Region} region
   * @param {boolean} repeats
   */
  #open(region, repeats) {
    this.#code.push(repeats ? OP.loop : OP.block, NO_RESULT);
    this.#labels.push({ region, repeats });
  }

  #close() {
    this.#code.push(OP.end);
    this.#labels.pop();
  }

  /**
   * @param {Region | undefined} region
   * @param {boolean} repeats
   */
  #distance(region, repeats) {
    for (let at = this.#labels.length - 1; at >= 0; at--) {
      if (this.#labels[at].region === region && this.#labels[at].repeats === repeats) return this.#labels.length - 1 - at;
    }
    throw new Error("a jump has no block to branch to");
  }

  /**
   * @param {Map<number, Region>} entries
   * @param {Region} start where every PC outside the table leads
   */
  #table(entries, start) {
    const [low, high] = [Math.min(...entries.keys()), Math.max(...entries.keys())];
    this.#code.push(OP.localGet, PC, OP.i32Const, ...encoded(low, true), OP.i32Sub, OP.brTable, ...encoded(high - low + 1));
    for (let pc = low, distance = 0; pc <= high; pc++) {
      // A PC that never comes repeats the entry before it, which compresses best.
      if (this.#coming.has(pc)) distance = this.#distance(entries.get(pc) ?? start, false);
      this.#code.push(...encoded(distance));
    }
    this.#code.push(...encoded(this.#distance(start, false)));
  }

  /** @param {Step[]} steps */
  #part(steps) {
    for (let at = 0; at < steps.length; at++) {
      const step = steps[at];
      const jump = steps[at + 1];
      if (step.op === OP.if && jump.op === OP.br && jump.leaves !== undefined && steps[at + 2].op === OP.end) {
        this.#code.push(OP.brIf, ...encoded(step.depth + this.#labels.length + jump.leaves));
        at += 2;
      } else if (step.op === OP.if && jump.target !== undefined && steps[at + 2].op === OP.end && this.#preparation(jump).length === 0) {
        this.#code.push(OP.brIf, ...encoded(step.depth + this.#jumpDistance(jump)));
        at += 2;
      } else if (step.target !== undefined) {
        this.#code.push(...this.#preparation(step), OP.br, ...encoded(step.depth + this.#jumpDistance(step)));
      } else if (step.leaves !== undefined) {
        this.#code.push(step.op, ...encoded(step.depth + this.#labels.length + step.leaves));
      } else {
        this.#code.push(...step.bytes);
        // Go borrows the PC to hold the function that is called.
        if (step.op === OP.callIndirect) this.#code.push(...CLEAR_PC);
      }
    }
  }

  /** @param {Step} jump */
  #jumpDistance(jump) {
    return this.#goals.has(jump) ? this.#distance(this.#goals.get(jump), false) : this.#distance(this.#loopOf(jump), true);
  }

  /** @param {Step} jump */
  #loopOf({ target = -1 }) {
    return this.#loops.get(target);
  }

  /** @param {Step} jump */
  #preparation(jump) {
    if (this.#entering.has(jump)) return [OP.i32Const, ...encoded(jump.pc ?? 0, true), OP.localSet, PC];
    return !this.#goals.has(jump) && this.#loopOf(jump)?.readsPC ? CLEAR_PC : [];
  }
}
