// Finds glibc's arenas by their shape, so it needs neither the library's file nor its symbols.
import type { Memory } from '../../target/memory.ts';
import { type AddressRange, rangeAt } from '../../target/module.ts';
import { bytesIn } from '../../target/ranges.ts';
import { PAGE } from '../../target/residency.ts';
import type { LoadedImage, Target } from '../../target/target.ts';
import { dataOf } from './module-data.ts';

export const BIN_COUNT = 127;
/** A chunk's header. Its first word also ends the data of the chunk before. */
export const HEADER = 16;
const FASTBIN_COUNT = 10;
/** From the first bin, in every release. */
const FROM_BINS = { fastbins: -96, top: -16, next: 2048, systemBytes: 2072, end: 2088 };
/** Where the bins start in an arena: up to glibc 2.26, up to 2.42, and since, without fastbins. */
const BINS_OFFSETS = [104, 112, 24];
const NONCONTIGUOUS = 2;
/** The heaps of the other arenas are aligned to this. */
const HEAP_ALIGNMENT = 2 ** 26;
const HEAP_INFO = { arena: 0, previous: 8, size: 16 };
const HEAP_INFO_SIZES = [32, 48];
const MAX_ARENAS = 8192;

/** A stretch of memory that is divided into chunks. */
export interface ArenaHeap extends AddressRange {
  firstChunk: number;
}

export interface Arena {
  /** Its own record. */
  state: AddressRange;
  isMain: boolean;
  isLocked: boolean;
  bins: number;
  /** The addresses of their heads. */
  fastbins: number[];
  top: number;
  topBytes: number;
  /** The size of the top chunk is overwritten, so `topBytes` goes by its mapping. */
  isTopDamaged: boolean;
  systemBytes: number;
  /** None if they cannot be found. */
  heaps: ArenaHeap[];
}

export function chunkSize(memory: Memory, chunk: number): number {
  return memory.u32(chunk + 12) * 2 ** 32 + ((memory.u32(chunk + 8) & ~7) >>> 0);
}

const aligned = (address: number): number => Math.ceil(address / HEADER) * HEADER;

/** The arenas form a ring. Gives their addresses, the main one first, if that has its bins at `bins`. */
function ringAt(memory: Memory, bins: number, offset: number): number[] | null {
  const ring = [bins - offset];
  for (let next; (next = memory.word(ring[ring.length - 1] + offset + FROM_BINS.next)) !== ring[0];) {
    const header = next % HEAP_ALIGNMENT;
    const isArena = HEAP_INFO_SIZES.includes(header) && memory.word(next - header + HEAP_INFO.arena) === next;
    if (!isArena || ring.length === MAX_ARENAS) return null;
    ring.push(next);
  }
  return ring;
}

function findRing(memory: Memory, data: AddressRange[]): { ring: number[]; offset: number } | null {
  for (const { start, end } of data) {
    for (let at = start; at + HEADER <= end; at += 8) {
      // Both links of an empty bin lead to the header that it would have as a chunk.
      if (memory.word(at) !== at - HEADER || memory.word(at + 8) !== at - HEADER) continue;
      for (let bin = 0; bin < BIN_COUNT; bin++)
        for (const offset of BINS_OFFSETS) {
          const ring = ringAt(memory, at - bin * HEADER, offset);
          if (ring) return { ring, offset };
        }
    }
  }
  return null;
}

/** From the newest, which has the top chunk, to the one that starts with the arena. */
function threadHeaps(memory: Memory, state: AddressRange, top: number): ArenaHeap[] {
  const header = state.start % HEAP_ALIGNMENT;
  const heaps = new Map<number, ArenaHeap>();
  let start = top - (top % HEAP_ALIGNMENT);
  for (; memory.word(start + HEAP_INFO.arena) === state.start && !heaps.has(start);) {
    const end = start + Math.min(memory.word(start + HEAP_INFO.size), HEAP_ALIGNMENT);
    heaps.set(start, {
      start,
      end,
      firstChunk: start + header === state.start ? aligned(state.end) : start + header,
    });
    start = memory.word(start + HEAP_INFO.previous);
  }
  return [...heaps.values()];
}

function readArena({ memory, writable }: Target, address: number, offset: number, isMain: boolean): Arena {
  const bins = address + offset;
  const state = { start: address, end: bins + FROM_BINS.end };
  const [top, systemBytes] = [memory.word(bins + FROM_BINS.top), memory.word(bins + FROM_BINS.systemBytes)];
  const stated = chunkSize(memory, top);
  const isTopDamaged = systemBytes > 0 && (stated > systemBytes || (top + stated) % PAGE !== 0);
  const others = isMain ? [] : threadHeaps(memory, state, top);
  const end = isTopDamaged ? (others.at(0) ?? rangeAt(writable, top) ?? { end: top }).end : top + stated;
  const start = end - systemBytes;
  const isContiguous =
    systemBytes > 0 && (memory.u32(address + 4) & NONCONTIGUOUS) === 0 && memory.has(start);
  return {
    state,
    isMain,
    isLocked: memory.u32(address) !== 0,
    bins,
    fastbins:
      offset + FROM_BINS.fastbins > 0
        ? Array.from({ length: FASTBIN_COUNT }, (_, index) => bins + FROM_BINS.fastbins + index * 8)
        : [],
    top,
    topBytes: systemBytes > 0 ? end - top : 0,
    isTopDamaged,
    systemBytes,
    heaps: isMain && isContiguous ? [{ start, end, firstChunk: aligned(start) }] : others,
  };
}

/** The main arena comes first. `image` is the module that has it. Null if there is none. */
export function findArenas(target: Target): { arenas: Arena[]; image: LoadedImage } | null {
  const libraries = target.images.filter(({ name }) => /^libc[.-]/.test(name));
  for (const image of [...libraries, ...target.images.filter(({ record }) => record.isExecutable)]) {
    const found = findRing(target.memory, dataOf(target, image));
    if (found)
      return {
        image,
        arenas: found.ring.map((at, index) => readArena(target, at, found.offset, index === 0)),
      };
  }
  return null;
}

/** What arenas have in mappings that were not found. */
export const unlocatedBytes = (arenas: Arena[]): number =>
  arenas.reduce((sum, { systemBytes, heaps }) => sum + Math.max(0, systemBytes - bytesIn(heaps)), 0);
