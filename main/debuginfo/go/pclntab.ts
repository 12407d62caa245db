// Go's own table of functions, lines, inlined calls and frame sizes. The runtime needs it, so `-s -w` keeps it.
// Addresses are those stated in the file. What is out of bounds reads as 0, so damage never throws.
import { firstIndex } from '../../../shared/util/binary-search.ts';
import { lazy } from '../../../shared/util/lazy.ts';
import { readCString } from '../../io/input-file.ts';
import type { Elf } from '../elf.ts';
import { bytesAt, findModuleData, isGo, type ModuleData } from './module-data.ts';

/** Offsets in `runtime._func`. */
const FUNC = {
  name: 4,
  args: 8,
  deferReturn: 12,
  pcsp: 16,
  pcfile: 20,
  pcln: 24,
  pcdataCount: 28,
  unit: 32,
  id: 40,
  flags: 41,
  funcdataCount: 43,
  size: 44,
};
const INLINED_CALL = { id: 0, name: 4, parentPc: 8, size: 16 };
const PCDATA_INLINE_INDEX = 2;
const FUNCDATA_INLINE_TREE = 3;
const NONE = 0xffffffff;
const MAX_INLINE_DEPTH = 200;
const FLAG = { topFrame: 1, writesSp: 2, assembly: 4 };
const GOEXIT_FILE = /runtime\/asm_\w+\.s$/;
/** With `-trimpath`, only these tell the standard library's files from a module's. */
export const STANDARD_FOLDER =
  /^(?:archive|bufio|bytes|cmp|compress|container|context|crypto|database|debug|embed|encoding|errors|expvar|flag|fmt|go|hash|html|image|index|internal|io|iter|log|maps|math|mime|net|os|path|plugin|reflect|regexp|runtime|slices|sort|strconv|strings|sync|syscall|testing|text|time|unicode|unique|vendor|weak)\//;

export interface GoFunction {
  name: string;
  entry: number;
  end: number;
  /** Of its arguments and results. Negative if only the call knows, as for `reflect.makeFuncStub`. */
  argumentBytes: number;
  /** From `entry` to its call of `deferreturn`, or 0. */
  deferReturn: number;
  /** Stacks start with it. */
  isTopFrame: boolean;
  /** It moves to another stack. */
  writesSp: boolean;
  isAssembly: boolean;
  /** Of its record in the table. */
  offset: number;
}

export interface GoCall {
  name: string;
  /** Null for code that the compiler generated. */
  file: string | null;
  line: number | null;
  /** The compiler made it to adapt a call, and Go's own tracebacks leave it out. */
  isWrapper: boolean;
  /** It is in the runtime or the standard library. */
  isStandard: boolean;
}

const u32 = (bytes: Buffer, at: number): number => (at + 4 <= bytes.length ? bytes.readUInt32LE(at) : 0);

export class Pclntab {
  readonly module: ModuleData;
  private readonly elf: Elf;
  private readonly bytes: Buffer;
  private readonly count: number;
  /** The size of the smallest instruction, in which steps of the program counter are counted. */
  private readonly quantum: number;
  /** Where the table's parts start in `bytes`. */
  private readonly parts: Record<'names' | 'units' | 'files' | 'values' | 'functions', number>;
  private readonly functions = new Map<number, GoFunction>();

  constructor(elf: Elf, module: ModuleData) {
    const { pcHeader, funcnametab, cutab, filetab, pctab, pclntable, pclntableBytes } = module;
    this.elf = elf;
    this.module = module;
    this.bytes = bytesAt(elf, pcHeader, Math.max(0, pclntable + pclntableBytes - pcHeader));
    this.quantum = this.bytes[6];
    this.count = Math.min(u32(this.bytes, 8), this.bytes.length >>> 3);
    const [names, units, files, values, functions] = [funcnametab, cutab, filetab, pctab, pclntable].map(
      (address) => Math.max(0, address - pcHeader),
    );
    this.parts = { names, units, files, values, functions };
  }

  functionAt(pc: number): GoFunction | null {
    if (!(pc >= this.entryOf(0) && pc < this.entryOf(this.count))) return null;
    const index = firstIndex(this.count, (rank) => this.entryOf(rank) > pc) - 1;
    if (index < 0) return null;
    let found = this.functions.get(index);
    if (!found) this.functions.set(index, (found = this.readFunction(index)));
    // The linker also lists C functions that it links itself, with no tables.
    return this.field(found, FUNC.pcsp) === 0 ? null : found;
  }

  /** The files in which some functions start. */
  filesOf(isWanted: (name: string) => boolean): Set<string> {
    const files = new Set<string>();
    for (let index = 0; index < this.count; index++) {
      const func = this.readFunction(index);
      const file = isWanted(func.name) && this.fileAt(func, func.entry);
      if (file) files.add(file);
    }
    return files;
  }

  /** How far the stack pointer is below where it was at the function's entry. -1 outside its code. */
  spDelta(func: GoFunction, pc: number): number {
    return this.valueAt(func, this.field(func, FUNC.pcsp), pc);
  }

  /** -1 if it has none there. */
  pcdata(func: GoFunction, table: number, pc: number): number {
    if (table >= this.field(func, FUNC.pcdataCount)) return -1;
    return this.valueAt(func, this.field(func, FUNC.size + 4 * table), pc);
  }

  /** Its address, or null if the function has none. */
  funcdata(func: GoFunction, index: number): number | null {
    if (!(index < this.bytes[func.offset + FUNC.funcdataCount])) return null;
    const offset = this.field(func, FUNC.size + 4 * (this.field(func, FUNC.pcdataCount) + index));
    return offset === NONE ? null : this.module.gofunc + offset;
  }

  /** Innermost first. All but the last were inlined. For a return address, pass the address before it. */
  callsAt(func: GoFunction, address: number): GoCall[] {
    const tree = this.funcdata(func, FUNCDATA_INLINE_TREE);
    const calls: GoCall[] = [];
    let pc = address;
    while (tree !== null && calls.length < MAX_INLINE_DEPTH) {
      const index = this.pcdata(func, PCDATA_INLINE_INDEX, pc);
      if (index < 0) break;
      const call = bytesAt(this.elf, tree + index * INLINED_CALL.size, INLINED_CALL.size);
      calls.push(this.callOf(func, pc, this.nameAt(u32(call, INLINED_CALL.name)), call[INLINED_CALL.id]));
      pc = func.entry + u32(call, INLINED_CALL.parentPc);
    }
    return [...calls, this.callOf(func, pc, func.name, this.bytes[func.offset + FUNC.id])];
  }

  private callOf(func: GoFunction, pc: number, name: string, id: number): GoCall {
    const file = this.fileAt(func, pc);
    const line = this.valueAt(func, this.field(func, FUNC.pcln), pc);
    const { wrapperId, root } = this.survey();
    const isWrapper = id === wrapperId;
    const isStandard =
      file === null
        ? isWrapper
        : file.startsWith(root) && STANDARD_FOLDER.test(file.slice(root.length)) && !name.startsWith('main.');
    return { name, file, line: file !== null && line > 0 ? line : null, isWrapper, isStandard };
  }

  /** Releases renumber the kinds of function, but wrappers stay last. `root` is the folder of the standard library. */
  private readonly survey = lazy(() => {
    let [wrapperId, root] = [1, ''];
    for (let index = 0; index < this.count; index++) {
      const offset = this.offsetOf(index);
      const id = this.bytes[offset + FUNC.id];
      if (id > wrapperId) wrapperId = id;
      if (root !== '' || !(this.bytes[offset + FUNC.flags] & FLAG.topFrame)) continue;
      const func = this.readFunction(index);
      if (func.name === 'runtime.goexit')
        root = this.fileAt(func, func.entry)?.replace(GOEXIT_FILE, '') ?? '';
    }
    return { wrapperId, root };
  });

  private fileAt(func: GoFunction, pc: number): string | null {
    const number = this.valueAt(func, this.field(func, FUNC.pcfile), pc);
    if (number < 0) return null;
    const offset = u32(this.bytes, this.parts.units + 4 * (this.field(func, FUNC.unit) + number));
    const file = offset === NONE ? '' : readCString(this.bytes, this.parts.files + offset);
    return file === '' || file.endsWith('<autogenerated>') ? null : file;
  }

  private entryOf(index: number): number {
    return this.module.text + u32(this.bytes, this.parts.functions + 8 * index);
  }

  private offsetOf(index: number): number {
    return this.parts.functions + u32(this.bytes, this.parts.functions + 8 * index + 4);
  }

  private field({ offset }: Pick<GoFunction, 'offset'>, at: number): number {
    return u32(this.bytes, offset + at);
  }

  /** Type arguments are given as shapes, which Go's tracebacks leave out too. */
  private nameAt(offset: number): string {
    return readCString(this.bytes, this.parts.names + offset).replace(/\[.*\]/, '[...]');
  }

  private readFunction(index: number): GoFunction {
    const offset = this.offsetOf(index);
    const flags = this.bytes[offset + FUNC.flags];
    return {
      name: this.nameAt(this.field({ offset }, FUNC.name)),
      entry: this.entryOf(index),
      end: this.entryOf(index + 1),
      argumentBytes: this.field({ offset }, FUNC.args) | 0,
      deferReturn: this.field({ offset }, FUNC.deferReturn),
      isTopFrame: (flags & FLAG.topFrame) !== 0,
      writesSp: (flags & FLAG.writesSp) !== 0,
      isAssembly: (flags & FLAG.assembly) !== 0,
      offset,
    };
  }

  /** A table is pairs of varints: a zigzag step of the value, and how far the new value holds. */
  private valueAt({ entry }: GoFunction, table: number, target: number): number {
    if (table === 0) return -1;
    const { bytes, quantum } = this;
    let at = this.parts.values + table;
    const varint = (): number => {
      let result = 0;
      for (let shift = 0; shift < 35; shift += 7) {
        const byte = bytes[at++];
        result |= (byte & 0x7f) << shift;
        if (!(byte & 0x80)) break;
      }
      return result >>> 0;
    };
    for (let pc = entry, value = -1; at < bytes.length;) {
      const step = varint();
      if (step === 0 && pc !== entry) break;
      value += -(step & 1) ^ (step >>> 1);
      pc += varint() * quantum;
      if (target < pc) return value;
    }
    return -1;
  }
}

/** Null unless Go 1.20 or later built some of the module. */
export function readPclntab(elf: Elf): Pclntab | null {
  const module = isGo(elf) ? findModuleData(elf) : null;
  return module && new Pclntab(elf, module);
}
