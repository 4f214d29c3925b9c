// Go lays a function out for a processor that can jump anywhere: a loop starts with its last step and is entered in
// the middle, and rare cases lie at the end and jump back. In WebAssembly each of those costs a loop with a table.
// This pass puts every part after all that lead to it, except at the start of a true loop, and keeps loops together.

import { instruction, OP } from "./binary.js";

/** @import { Dispatcher, Step } from "./dispatcher.js" */

/** @param {Step[]} steps */
const fallsThrough = (steps) => ![OP.br, OP.return, OP.unreachable].includes(steps.at(-1)?.op ?? OP.nop);

/**
 * @param {Dispatcher} dispatcher
 * @returns {Dispatcher}
 */
export function inFlowOrder({ parts: given, resumes, table, ...rest }) {
  const parts = given.map((steps, part) => {
    if (!fallsThrough(steps)) return steps;
    const isLast = part + 1 === given.length;
    return [
      ...steps,
      { ...instruction(isLast ? OP.unreachable : OP.br), depth: 0, ...(!isLast && { target: part + 1, pc: table.indexOf(part + 1) }) },
    ];
  });
  const successors = parts.map((steps) => [...new Set(steps.flatMap(({ target }) => target ?? []))]);
  const order = sorted(successors, [0, ...resumes.values()]);
  const placeOf = new Map(order.map((part, place) => [part, place]));
  return {
    ...rest,
    table,
    resumes: new Map(Array.from(resumes, ([pc, part]) => [pc, placeOf.get(part) ?? 0])),
    parts: order.map((part, place) => {
      for (const step of parts[part]) step.target &&= placeOf.get(step.target);
      return withoutJumpTo(place + 1, parts[part]);
    }),
  };
}

/**
 * @param {number} next the part that follows
 * @param {Step[]} steps
 */
function withoutJumpTo(next, steps) {
  const last = steps[steps.length - 1];
  if (last.target === next) return steps.slice(0, -1);
  const [test, jump, end] = steps.slice(-4);
  if (last.op !== OP.br || test.op !== OP.if || jump.target !== next || end.op !== OP.end) return steps;
  return [...steps.slice(0, -4), { ...instruction(OP.i32Eqz), depth: 0 }, test, { ...last, depth: 1 }, end];
}

/**
 * Lists the parts that the roots lead to.
 * @param {number[][]} successors
 * @param {number[]} roots
 */
function sorted(successors, roots) {
  const { forward, predecessors, loops } = search(successors, roots);
  const waiting = successors.map(() => 0);
  for (const part of forward.flat()) waiting[part]++;
  const ready = [...new Set(roots)].filter((part) => waiting[part] === 0);
  const order = [];
  /** @type {Set<number>[]} */
  const open = [];
  while (ready.length > 0) {
    const inLoop = () => ready.filter((part) => open.at(-1)?.has(part) ?? true);
    while (inLoop().length === 0) open.pop();
    // Otherwise Go's own order holds, in which the likely way goes straight on.
    const part = Math.min(...inLoop());
    ready.splice(ready.indexOf(part), 1);
    order.push(part);
    if (loops.has(part)) open.push(bodyOf(part, loops.get(part) ?? [], predecessors));
    for (const next of forward[part]) if (--waiting[next] === 0) ready.push(next);
  }
  return order;
}

/**
 * Tells the jumps that close a loop from the rest.
 * @param {number[][]} successors
 * @param {number[]} roots
 */
function search(successors, roots) {
  /** @type {number[][][]} */
  const [forward, predecessors] = [successors.map(() => []), successors.map(() => [])];
  /** @type {Map<number, number[]>} the parts that jump back to each loop's start */
  const loops = new Map();
  const [seen, onPath] = [new Set(), new Set()];
  /** @param {number} part */
  const visit = (part) => {
    if (seen.has(part)) return;
    seen.add(part);
    onPath.add(part);
    for (const next of successors[part]) {
      predecessors[next].push(part);
      if (onPath.has(next)) loops.set(next, [...(loops.get(next) ?? []), part]);
      else forward[part].push(next);
      visit(next);
    }
    onPath.delete(part);
  };
  roots.forEach(visit);
  return { forward, predecessors, loops };
}

/**
 * @param {number} start
 * @param {number[]} ends
 * @param {number[][]} predecessors
 */
function bodyOf(start, ends, predecessors) {
  const body = new Set([start, ...ends]);
  for (const part of body) if (part !== start) for (const earlier of predecessors[part]) body.add(earlier);
  return body;
}
