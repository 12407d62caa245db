import type { Memory } from '../../target/memory.ts';
import { type ClosureType, closureType, isConstructor, isFunction } from './closure-types.ts';
import { INFO_ALIGNMENT, type Layout, WORD } from './layout.ts';

/** One byte for each word: 1 for a pointer. */
export type PointerMap = Uint8Array;

/** An info table: what the closures or frames whose first word is `address` look like. */
export interface Info {
  /** Dense, in the order of first use. */
  index: number;
  address: number;
  /** Where the table alone says what a closure holds: the words between its header and its pointers. Else -1. */
  spareWords: number;
  type: ClosureType;
  pointers: number;
  nonPointers: number;
  /** The static closure that lists the globals which this code can still use, or 0. */
  srt: number;
  /** `unit:Module.Name`. */
  constructorName: string | null;
  /** A frame's words after the first, or a function's arguments. */
  pointerMap: PointerMap;
}

export type InfoTable = Omit<Info, 'index' | 'address' | 'spareWords'>;

const SLOT_MASK = 0x3fff;

/** A thunk has a spare word for its result. */
function spareWordsOf({ shape, category }: ClosureType): number {
  return category === 'mutable' ? -1 : ['plain', 'thunk'].indexOf(shape);
}

/** Reads each table once. */
export class InfoTables {
  private readonly read: (address: number) => InfoTable | null;
  private readonly known = new Map<number, Info>();
  private readonly slots = new Array<Info | null>(SLOT_MASK + 1).fill(null);

  constructor(read: (address: number) => InfoTable | null) {
    this.read = read;
  }

  /** Null if there is no valid table before that address. */
  at(address: number): Info | null {
    const info = this.slots[(address >>> 3) & SLOT_MASK];
    return info !== null && info.address === address ? info : this.find(address);
  }

  private find(address: number): Info | null {
    let info = this.known.get(address);
    if (!info) {
      const table = address % INFO_ALIGNMENT === 0 ? this.read(address) : null;
      if (!table) return null;
      const { type, pointers, nonPointers, srt, constructorName, pointerMap } = table;
      info = {
        index: this.known.size,
        address,
        spareWords: spareWordsOf(type),
        type,
        pointers,
        nonPointers,
        srt,
        constructorName,
        pointerMap,
      };
      this.known.set(address, info);
    }
    return (this.slots[(address >>> 3) & SLOT_MASK] = info);
  }
}

const NO_WORDS: PointerMap = new Uint8Array(0);
/** Far above what any compiled closure or frame has. */
const MAX_WORDS = 2 ** 20;

/** The argument kinds from 3 on, as FunTypes.h numbers them. */
const ARGUMENT_PATTERNS = [
  ...['', 'n', 'p', 'n', 'n', 'n', 'nn', 'nnnn', 'nnnnnnnn'],
  ...'nn np pn pp nnn nnp npn npp pnn pnp ppn ppp pppp ppppp pppppp ppppppp pppppppp'.split(' '),
].map((pattern) => Uint8Array.from(pattern, (kind) => (kind === 'p' ? 1 : 0)));

/** In GHC's bitmaps a clear bit marks a pointer. */
function pointerBits(memory: Memory, address: number, firstBit: number, count: number): PointerMap {
  return Uint8Array.from({ length: count }, (_, index) => {
    const bit = firstBit + index;
    return ~(memory.u8(address + (bit >>> 3)) >>> (bit & 7)) & 1;
  });
}

/** The length is in the low six bits. */
function smallBitmap(memory: Memory, address: number): PointerMap {
  return pointerBits(memory, address, 6, memory.u8(address) & 63);
}

/** A word with the length, then the bits. */
export function largeBitmap(memory: Memory, address: number): PointerMap | null {
  const count = memory.u32(address + 4) * 2 ** 32 + memory.u32(address);
  if (count > MAX_WORDS || !memory.has(address, WORD + count / 8)) return null;
  return pointerBits(memory, address + WORD, 0, count);
}

/** Reads the table that lies just before the code at `address`. */
export function readInfoTable(memory: Memory, layout: Layout, address: number): InfoTable | null {
  const type = closureType(memory.u32(address - 8));
  if (!type) return null;
  const relative = (field: number): number => address + memory.i32(field);
  const counts = address - 16;
  // What only constructors or functions have lies before the common part, and before a profiled build's.
  const extras = counts - (layout.profiled ? 16 : 0);

  let pointerMap: PointerMap | null = NO_WORDS;
  if (type.name === 'RET_BIG') pointerMap = largeBitmap(memory, relative(counts));
  else if (type.shape === 'frame') pointerMap = smallBitmap(memory, counts);
  else if (isFunction(type)) {
    const kind = memory.u32(extras - 8);
    if (kind === 0) pointerMap = smallBitmap(memory, extras - 16);
    else if (kind === 1) pointerMap = largeBitmap(memory, relative(extras - 16));
    else pointerMap = ARGUMENT_PATTERNS[kind - 3] ?? null;
  }

  const hasCounts = type.shape === 'plain' || type.shape === 'thunk';
  const pointers = hasCounts ? memory.u32(counts) : 0;
  const nonPointers = hasCounts ? memory.u32(counts + 4) : 0;
  if (!pointerMap || pointers + nonPointers > MAX_WORDS) return null;

  const hasSrt = type.shape === 'frame' || type.shape === 'thunk' || isFunction(type);
  return {
    type,
    pointers,
    nonPointers,
    srt: hasSrt && memory.i32(address - 4) !== 0 ? relative(address - 4) : 0,
    constructorName: isConstructor(type) ? memory.cString(relative(extras - 8)) : null,
    pointerMap,
  };
}
