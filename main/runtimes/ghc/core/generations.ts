import type { Memory } from '../../../target/memory.ts';
import type { AddressRange, Module } from '../../../target/module.ts';
import { MEGABLOCK, WORD } from '../layout.ts';
import type { CoreBlocks } from './blocks.ts';
import { pointersIn } from './variables.ts';

const FROM_START = { threads: 104, weakPointers: 112, next: 120 };
/** The threaded runtime pads the middle of the struct. */
const FROM_END = { compacting: -84, oldBlocks: -80, oldThreads: -16, oldWeakPointers: -8 };
const PLAIN_BYTES = 232;
const THREADED_BYTES = [368, 384];
const MAX_GENERATIONS = 64;

export interface Generations {
  threaded: boolean;
  collecting: boolean;
  /** The compacting collector was at work. */
  compacting: boolean;
  /** The first pointers of the runtime's lists. */
  threadLists: number[];
  weakLists: number[];
}

/** Each generation has its number first and points to the next; the oldest points to itself. */
function generationsAt(memory: Memory, first: number, bytes: number): number[] | null {
  const found: number[] = [];
  for (let at = first; found.length < MAX_GENERATIONS && memory.u32(at) === found.length; at += bytes) {
    // A list of threads is never null: an empty one is a static closure.
    if (!memory.has(memory.word(at + FROM_START.threads))) return null;
    if (!memory.has(memory.word(at + bytes + FROM_END.oldThreads))) return null;
    found.push(at);
    const next = memory.word(at + FROM_START.next);
    if (next === at) return found;
    if (next !== at + bytes) return null;
  }
  return null;
}

function describe(memory: Memory, generations: number[], bytes: number): Generations {
  const words = (offset: number): number[] => generations.map((at) => memory.word(at + offset));
  const oldBlocks = words(bytes + FROM_END.oldBlocks);
  const oldest = generations[generations.length - 1];
  const collecting = oldBlocks.some((blocks) => blocks !== 0);
  // A collection moves the lists aside, and rebuilds them from what survives.
  const lists = (current: number, old: number): number[] => [
    ...words(current),
    ...(collecting ? words(bytes + old) : []),
  ];
  return {
    threaded: bytes !== PLAIN_BYTES,
    collecting,
    compacting: oldBlocks.at(-1) !== 0 && memory.u32(oldest + bytes + FROM_END.compacting) !== 0,
    threadLists: lists(FROM_START.threads, FROM_END.oldThreads),
    weakLists: lists(FROM_START.weakPointers, FROM_END.oldWeakPointers),
  };
}

/** Finds the array of generations by its shape, so it works without symbols. */
export function findGenerations(memory: Memory, module: Module): Generations | null {
  for (const candidate of pointersIn(memory, module.bss)) {
    if (candidate % WORD !== 0) continue;
    for (const bytes of [PLAIN_BYTES, ...THREADED_BYTES]) {
      const generations = generationsAt(memory, candidate, bytes);
      if (generations) return describe(memory, generations, bytes);
    }
  }
  return null;
}

/** The runtime is linked last, so its initialised variables end a program's data. */
const RUNTIME_DATA_BYTES = 256 * 1024;

/**
 * The non-moving collector keeps its own lists of threads and weak pointers, whose heads are not
 * exported. Returns the runtime's pointers into that collector's blocks, which include them.
 */
export function nonmovingLists(
  memory: Memory,
  blocks: CoreBlocks,
  runtime: Module,
  heap: AddressRange[],
): number[] {
  const data = runtime.data.map(({ start, end }) => ({
    start: Math.max(start, end - RUNTIME_DATA_BYTES),
    end,
  }));
  // Most of the data points to code or to itself. A mapping may end within its last megablock.
  const into = {
    start: heap.reduce((least, { start }) => Math.min(least, start), Infinity),
    end: heap.reduce((most, { end }) => Math.max(most, end), 0) + MEGABLOCK,
  };
  return [
    ...pointersIn(memory, [...data, ...runtime.bss], into).filter((pointer) => blocks.isNonmoving(pointer)),
  ];
}
