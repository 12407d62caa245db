// Walks glibc's chunks in the order of their addresses, and keeps those that are not in a bin.
import { FloatList } from '../../models/columns.ts';
import type { HeapDamage } from '../../models/memory.ts';
import type { Memory } from '../../target/memory.ts';
import { type AddressRange, byStart } from '../../target/module.ts';
import { bytesIn } from '../../target/ranges.ts';
import { PAGE, pageEnd } from '../../target/residency.ts';
import { type Arena, type ArenaHeap, chunkSize, HEADER } from './arenas.ts';
import { fenceEnd, MIN_CHUNK, PREVIOUS_IN_USE, RunFinder } from './chunk-runs.ts';

const IS_MAPPED = 2;
const MAX_EXPECTED_CHUNKS = 2 ** 25;

export type Damage = Omit<HeapDamage, 'mayBeBusy'>;

/** The blocks from `first` on lie in it. */
export interface Segment extends AddressRange {
  first: number;
}

/** What of one arena is free. */
export interface FreeChunks {
  bytes: number;
  /** Those that are large enough for their pages to have been given back. */
  large: AddressRange[];
}

export interface Chunks {
  /** Of the data, ascending. */
  address: Float64Array;
  /** With the header. */
  size: Float64Array;
  segments: Segment[];
  free: Map<Arena, FreeChunks>;
  /** What follows a header that cannot be right. */
  unwalked: AddressRange[];
  /** What the program took with `sbrk` itself. */
  gaps: AddressRange[];
  damage: Damage | null;
}

/** A mapped chunk is on no list. Gives its bytes, if `page` starts one that fits in `rest`. */
export function mappedChunkBytes(page: Buffer, rest: number): number {
  if (page.length < PAGE || page.readBigUInt64LE(0) !== 0n || (page[8] & 7) !== IS_MAPPED) return 0;
  const size = Number(page.readBigUInt64LE(8)) - IS_MAPPED;
  // Since glibc 2.43 the size leaves out one header.
  const bytes = pageEnd(size);
  return size > 0 && (size === bytes || size + HEADER === bytes) && bytes <= rest ? bytes : 0;
}

class Walker {
  readonly address: FloatList;
  readonly size: FloatList;
  readonly unwalked: AddressRange[] = [];
  readonly gaps: AddressRange[] = [];
  damage: Damage | null = null;
  private readonly memory: Memory;

  constructor(memory: Memory, heapBytes: number) {
    this.memory = memory;
    // Room that is never written takes no memory, while growing copies.
    const most = Math.min(Math.ceil(heapBytes / MIN_CHUNK), MAX_EXPECTED_CHUNKS);
    [this.address, this.size] = [new FloatList(most), new FloatList(most)];
  }

  add(chunk: number, size: number): void {
    this.address.push(chunk + HEADER);
    this.size.push(size);
  }

  walk(arena: Arena, heap: ArenaHeap, free: FreeChunks): void {
    const { memory } = this;
    const hasTop = arena.top >= heap.start && arena.top < heap.end;
    // An older heap ends in a header of no size, after a chunk that is too small to use.
    const end = hasTop ? arena.top : heap.end - HEADER;
    for (let first = heap.firstChunk; ;) {
      const [chunk, last] = this.walkRun(first, end, hasTop, free);
      const fence = arena.isMain ? fenceEnd(memory, chunk) : 0;
      if (chunk >= end || fence >= heap.end) return;
      first = fence > 0 ? new RunFinder(memory, arena).nextAfter(fence, heap.end) : heap.end;
      if (first < heap.end) {
        this.gaps.push({ start: fence, end: first });
        continue;
      }
      this.unwalked.push({ start: chunk, end });
      if (fence === 0) this.damage ??= { record: 'header', after: last && last + HEADER };
      return;
    }
  }

  /** Gives where it stopped, and the chunk before that. */
  private walkRun(first: number, end: number, hasTop: boolean, free: FreeChunks): [number, number] {
    const { memory } = this;
    const dumpedEnd = first + memory.extent(first);
    let chunk = first;
    let last = 0;
    for (let size; chunk < end; last = chunk, chunk += size) {
      size = chunkSize(memory, chunk);
      if (!hasTop && chunk + size === end) return [end, chunk];
      if (size < MIN_CHUNK || (size & 8) !== 0 || chunk + size > end || chunk + size + HEADER > dumpedEnd)
        break;
      if (memory.u32(chunk + size + 8) & PREVIOUS_IN_USE) this.add(chunk, size);
      else {
        free.bytes += size;
        if (size >= 2 * PAGE) free.large.push({ start: chunk, end: chunk + size });
      }
    }
    return [chunk, last];
  }
}

export function walkChunks(memory: Memory, arenas: Arena[], mapped: AddressRange[]): Chunks {
  const walker = new Walker(memory, bytesIn(arenas.flatMap(({ heaps }) => heaps)));
  const free = new Map<Arena, FreeChunks>();
  const heaps = arenas.flatMap((arena) => {
    const own = { bytes: 0, large: [] };
    free.set(arena, own);
    return arena.heaps.map((heap) => ({ ...heap, read: () => walker.walk(arena, heap, own) }));
  });
  const singles = mapped.map(({ start, end }) => ({
    start,
    end,
    read: () => walker.add(start, end - start),
  }));
  const segments: Segment[] = [];
  for (const { start, end, read } of [...heaps, ...singles].sort(byStart)) {
    // Only damage makes two overlap.
    if (start < (segments.at(-1)?.end ?? 0)) continue;
    segments.push({ start, end, first: walker.address.length });
    read();
  }
  const { address, size, unwalked, gaps, damage } = walker;
  return { address: address.toColumn(), size: size.toColumn(), segments, free, unwalked, gaps, damage };
}
