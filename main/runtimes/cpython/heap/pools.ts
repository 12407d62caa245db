// Python's own allocator: pymalloc, or in a free-threaded build mimalloc. Both keep blocks of one size together.
import type { Memory } from '../../../target/memory.ts';
import { type AddressRange, rangeAt } from '../../../target/module.ts';
import { union, within } from '../../../target/ranges.ts';
import { touchedRanges } from '../../../target/residency.ts';
import { WORD } from '../../../unwind/shadow/list.ts';
import { dataOf } from '../../malloc/module-data.ts';
import type { PythonProcess } from '../process.ts';

/** The blocks from `start` up to `end` have all been handed out at some time. */
export interface Pool extends AddressRange {
  blockBytes: number;
  usedBytes: number;
  /** Where the heads of its lists of free blocks are. */
  freeLists: number[];
}

export interface Allocator {
  /** All that it has written to, sorted. */
  ranges: AddressRange[];
  pools(): Iterable<Pool>;
}

const POOL = { bytes: 2 ** 14, used: 0, free: 8, arena: 32, sizeClass: 36, next: 40, last: 44, header: 48 };
const ARENA = { bytes: 2 ** 20, address: 0, carved: 8, entryBytes: 48 };
const MAX_SMALL_BYTES = 512;

function poolAt(memory: Memory, pool: number): Pool | null {
  const [blockBytes, next] = [16 * (memory.u32(pool + POOL.sizeClass) + 1), memory.u32(pool + POOL.next)];
  if (blockBytes > MAX_SMALL_BYTES || memory.u32(pool + POOL.last) !== POOL.bytes - blockBytes) return null;
  if (next > POOL.bytes) return null;
  const usedBytes = Math.min(next, memory.u32(pool + POOL.used) * blockBytes);
  return {
    start: pool + POOL.header,
    end: pool + next,
    blockBytes,
    usedBytes,
    freeLists: [pool + POOL.free],
  };
}

/** The pools that an entry of the table of arenas has carved. Null if it is no such entry. */
function arenaAt(memory: Memory, entry: number): AddressRange | null {
  const [address, end] = [memory.word(entry + ARENA.address), memory.word(entry + ARENA.carved)];
  const start = Math.ceil(address / POOL.bytes) * POOL.bytes;
  const isArena = end > start && end <= address + ARENA.bytes && end % POOL.bytes === 0;
  return isArena && memory.has(start, end - start) ? { start, end } : null;
}

/** No symbol or offset gives the table, so it is the one that has the arena of a known small object. */
function arenaTable({ target, runtime, moduleTables, objects: { memory } }: PythonProcess): number {
  const pool = moduleTables[0] - (moduleTables[0] % POOL.bytes);
  const image = target.images.findLast(({ start }) => start <= runtime);
  if (!image || !poolAt(memory, pool)) return 0;
  const offset = memory.u32(pool + POOL.arena) * ARENA.entryBytes;
  // An executable can have a copy of `_PyRuntime`, and libpython the rest.
  for (const one of new Set([image, ...target.images.filter(({ name }) => name.startsWith('libpython'))])) {
    for (const { start, end } of dataOf(target, one)) {
      for (let at = start; at < end; at += WORD) {
        const table = memory.word(at);
        const arena = table === 0 || table % 16 !== 0 ? null : arenaAt(memory, table + offset);
        if (arena && rangeAt([arena], pool)) return table;
      }
    }
  }
  return 0;
}

function pymalloc(process: PythonProcess): Allocator {
  const [{ memory }, table] = [process.objects, arenaTable(process)];
  const arenas: AddressRange[] = [];
  const most = memory.extent(table) / ARENA.entryBytes;
  // The table doubles from 16 entries, and malloc's header says how far it has.
  const stated = table === 0 ? 0 : memory.word(table - WORD) / ARENA.entryBytes;
  const isStated = stated >= 16 && stated <= most + 1;
  for (let index = 0; table !== 0 && index < Math.min(isStated ? stated : 2 ** 16, most); index++) {
    const arena = arenaAt(memory, table + index * ARENA.entryBytes);
    if (arena && memory.u32(arena.start + POOL.arena) === index) arenas.push(arena);
  }
  const ranges = union(arenas);
  return {
    ranges,
    *pools() {
      for (const { start, end } of ranges) {
        for (let address = start; address < end; address += POOL.bytes) {
          const pool = poolAt(memory, address);
          if (pool) yield pool;
        }
      }
    },
  };
}

const SEGMENT = {
  alignment: 2 ** 25,
  bytes: 32,
  sliceCount: 224,
  entries: 248,
  slices: 264,
  maxEntries: 512,
};
const SLICE = {
  bytes: 2 ** 16,
  entryBytes: 96,
  span: 0,
  capacity: 10,
  used: 24,
  blockBytes: 28,
  freeLists: [16, 32, 40],
};
const HUGE_BLOCK = 2 ** 31;

/** mimalloc leaves a gap before small blocks, so that pages do not share cache lines. */
const pageGap = (blockBytes: number): number =>
  blockBytes <= 64 ? 3 * blockBytes : blockBytes <= 512 ? blockBytes : 0;

/** Segments are aligned, and so are found without the heaps of threads, which may have ended. */
function mimalloc({ target: { memory, writable } }: PythonProcess): Allocator {
  const [pools, idle]: [Pool[], AddressRange[]] = [[], []];
  for (const { start, end } of union(writable)) {
    const first = Math.ceil(start / SEGMENT.alignment) * SEGMENT.alignment;
    for (let segment = first; segment < end; segment += SEGMENT.alignment) {
      const [bytes, entries] = [memory.word(segment + SEGMENT.bytes), memory.word(segment + SEGMENT.entries)];
      const isSegment = bytes > 0 && bytes === memory.word(segment + SEGMENT.sliceCount) * SLICE.bytes;
      if (!isSegment || entries > SEGMENT.maxEntries) continue;
      for (let index = 0, span; index < entries; index += span) {
        const slice = segment + SEGMENT.slices + index * SLICE.entryBytes;
        const [page, stated] = [segment + index * SLICE.bytes, memory.u32(slice + SLICE.blockBytes)];
        span = Math.max(1, memory.u32(slice + SLICE.span));
        const limit = Math.min(end, page + span * SLICE.bytes);
        const blockBytes = stated >= HUGE_BLOCK ? limit - page : stated;
        const from = page + pageGap(blockBytes);
        const to = from + memory.u16(slice + SLICE.capacity) * blockBytes;
        if (blockBytes < WORD || to > limit) {
          idle.push({ start: page, end: limit });
          continue;
        }
        const usedBytes = Math.min(to - from, memory.u32(slice + SLICE.used) * blockBytes);
        pools.push({
          start: from,
          end: to,
          blockBytes,
          usedBytes,
          freeLists: SLICE.freeLists.map((at) => slice + at),
        });
        idle.push({ start: page, end: from }, { start: to, end: limit });
      }
    }
  }
  return {
    ranges: union([...pools, ...touchedRanges(memory, within(union(idle), writable))]),
    pools: () => pools,
  };
}

/** It has no ranges under `PYTHONMALLOC=malloc`. */
export const readAllocator = (process: PythonProcess): Allocator =>
  process.objects.layout.isFreeThreaded ? mimalloc(process) : pymalloc(process);

export function freeBlocksOf(memory: Memory, { start, end, freeLists }: Pool): Set<number> {
  const free = new Set<number>();
  for (const head of freeLists) {
    // The low bits of mimalloc's third head are flags.
    let block = memory.word(head) - (memory.u32(head) & 3);
    for (; block >= start && block < end && !free.has(block); block = memory.word(block)) free.add(block);
  }
  return free;
}
