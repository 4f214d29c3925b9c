// Go keeps names, line numbers and the record of inlined calls in every program, and no linker flag leaves
// them out. They serve only to print tracebacks, which the page never shows, and are a sixth of the download.
// The layout is that of runtime/symtab.go and _func in runtime/runtime2.go.

const HEADER_MAGIC = Buffer.from("f1ffffff00000108", "hex");
const HEADER = { functions: 8, names: 32, units: 40, pcTables: 56, functionTable: 64 };
const MODULE = { funcdata: 40 * 8, end: 41 * 8 };
const FUNC = { name: 4, pcsp: 16, pcfile: 20, pcln: 24, pcdataCount: 28, unit: 32, startLine: 36, funcdataCount: 43, pcdata: 44 };
// The rest, such as the maps of pointers on the stack, is needed to run.
const PCDATA_TO_DROP = { unsafePoint: 0, inlineIndex: 2, liveArguments: 3 };
const FUNCDATA_TO_DROP = { inlineTree: 3, arguments: 5, liveArguments: 6 };
// The runtime knows some functions by how their names start, so that much stays. The rest get the empty name.
const NAMES_KEPT = ["", "runtime.", "reflect.makeFuncStub", "reflect.methodValueCall"];
const NO_PCDATA = 0;
const NO_FUNCDATA = 0xffffffff;

/** A stretch of memory that holds tables back to back, which functions refer to by offset. */
class Tables {
  /** @type {Map<number, boolean>} whether the table at each offset is still needed */
  #needed = new Map();

  /**
   * @param {Buffer} memory
   * @param {number} start
   * @param {number} end
   * @param {number} none the offset that stands for no table
   */
  constructor(memory, start, end, none) {
    if (!(start > 0 && start <= end && end <= memory.length)) throw new Error("Go's tables are not where they should be");
    this.memory = memory;
    this.bytes = memory.subarray(start, end);
    this.none = none;
  }

  /**
   * @param {number} field the place of an offset
   * @param {boolean} needed
   */
  note(field, needed) {
    const offset = this.memory.readUInt32LE(field);
    if (offset !== this.none) this.#needed.set(offset, needed || this.#needed.get(offset) === true);
    if (!needed) this.memory.writeUInt32LE(this.none, field);
  }

  blankUnneeded() {
    const offsets = [...this.#needed.keys()].sort((a, b) => a - b);
    for (const [i, offset] of offsets.slice(0, -1).entries()) {
      if (!this.#needed.get(offset)) this.bytes.fill(0, offset, offsets[i + 1]);
    }
  }
}

/** @param {Buffer} memory the module's initial memory, from address 0 */
function findTables(memory) {
  /** @param {number} at */
  const word = (at) => Number(memory.readBigUInt64LE(at));
  const header = memory.indexOf(HEADER_MAGIC);
  const [names, units, pcTables, functionTable] = [HEADER.names, HEADER.units, HEADER.pcTables, HEADER.functionTable].map(
    (field) => header + word(header + field),
  );
  const module = memory.indexOf(Buffer.from(BigUint64Array.of(BigInt(header), BigInt(names)).buffer));
  if (header < 0 || module < 0) throw new Error("Go's tables were not found");
  const functions = Array.from(
    { length: word(header + HEADER.functions) },
    (_, i) => functionTable + memory.readUInt32LE(functionTable + i * 8 + 4),
  );
  return { word, module, names, units, pcTables, functionTable, functions };
}

/**
 * The names of the functions, in the order of their code.
 * @param {Buffer} memory
 */
export function functionNames(memory) {
  const { names, functions } = findTables(memory);
  const starts = functions.map((func) => names + memory.readUInt32LE(func + FUNC.name));
  return starts.map((start) => memory.toString("utf8", start, memory.indexOf(0, start)));
}

/**
 * Overwrites those tables with zeros, which compress to nothing. Nothing moves.
 * @param {Buffer} memory
 */
export function blankTracebackTables(memory) {
  const { word, module, names, units, pcTables, functionTable, functions } = findTables(memory);
  const pcdata = new Tables(memory, pcTables, functionTable, NO_PCDATA);
  const funcdata = new Tables(memory, word(module + MODULE.funcdata), word(module + MODULE.end), NO_FUNCDATA);
  const oldNames = memory.toString("latin1", names, units);
  const newNames = NAMES_KEPT.join("\0");
  memory.fill(0, names, pcTables).write(newNames, names);
  for (const func of functions) {
    const name = memory.readUInt32LE(func + FUNC.name);
    const kept = NAMES_KEPT.filter((start) => oldNames.startsWith(start, name)).pop() ?? "";
    memory.writeUInt32LE(newNames.indexOf(kept), func + FUNC.name);
    pcdata.note(func + FUNC.pcsp, true);
    pcdata.note(func + FUNC.pcfile, false);
    pcdata.note(func + FUNC.pcln, false);
    memory.writeUInt32LE(0, func + FUNC.unit);
    memory.writeUInt32LE(0, func + FUNC.startLine);
    let field = func + FUNC.pcdata;
    for (let kind = 0; kind < memory.readUInt32LE(func + FUNC.pcdataCount); kind++, field += 4) {
      pcdata.note(field, !Object.values(PCDATA_TO_DROP).includes(kind));
    }
    for (let kind = 0; kind < memory[func + FUNC.funcdataCount]; kind++, field += 4) {
      funcdata.note(field, !Object.values(FUNCDATA_TO_DROP).includes(kind));
    }
  }
  pcdata.blankUnneeded();
  funcdata.blankUnneeded();
}
