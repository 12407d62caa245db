// What glibc's malloc has in use and free. The totals are those that `mallinfo2` gives.
import { firstIndex } from '../../../shared/util/binary-search.ts';
import type { HeapDamage } from '../../models/memory.ts';
import { type AddressRange, rangeAt } from '../../target/module.ts';
import { bytesIn, union } from '../../target/ranges.ts';
import { residentBytes } from '../../target/residency.ts';
import type { LoadedImage, NativeThread, Target } from '../../target/target.ts';
import type { ProcessHeap } from '../process-heap.ts';
import { type Arena, HEADER, unlocatedBytes } from './arenas.ts';
import { Blocks } from './blocks.ts';
import { type Chunks, walkChunks } from './chunks.ts';
import { FreeLists } from './free-lists.ts';

const MAX_SYSTEM_CALL = 1024;
const AARCH64_SVC = 0xd4000001;

export interface FreeTotal {
  bytes: number;
  resident: number;
}

/** Of what a runtime's objects count as their own. */
export interface CountedTotals {
  /** The chunks that have it. */
  chunkBytes: number;
  /** How much of it is in those, and how much in none, as under another allocator. */
  inside: number;
  outside: number;
}

export interface MallocState {
  counted: CountedTotals;
  blocks: Blocks;
  /** All that it has from the system. */
  totalBytes: number;
  freeInMain: FreeTotal;
  freeInOthers: FreeTotal;
  cachedBytes: number;
  /** By the name of their part: the blocks that were left out as a runtime's overhead. */
  overhead: Map<string, AddressRange[]>;
  /** What of its heaps is not divided into blocks. */
  unwalked: AddressRange[];
  /** Of the chunks that could not be found, free or not. */
  missingBytes: number;
  damage: HeapDamage | null;
}

/** A process with one thread takes no locks, so only its program counter shows that it may be in malloc. */
function isRunningIn(
  image: LoadedImage,
  { architecture, memory }: Target,
  { registers }: NativeThread,
): boolean {
  const pc = registers[architecture.pc];
  const isInSystemCall =
    'orig_rax' in registers
      ? registers.orig_rax < MAX_SYSTEM_CALL
      : [pc, pc - 4].some((at) => memory.u32(at) === AARCH64_SVC);
  return !isInSystemCall && rangeAt([image], pc) !== undefined;
}

function leaveOutCounted(
  { address, size }: Chunks,
  isLeftOut: Uint8Array,
  counted: ProcessHeap['counted'],
): CountedTotals {
  const totals = { chunkBytes: 0, inside: 0, outside: 0 };
  for (let at = 0; at < counted.address.length; at++) {
    const start = counted.address.values[at];
    const chunk = firstIndex(address.length, (index) => address[index] > start) - 1;
    const isInside = chunk >= 0 && start < address[chunk] + size[chunk] - HEADER;
    totals[isInside ? 'inside' : 'outside'] += counted.bytes.values[at];
    if (!isInside || isLeftOut[chunk] === 1) continue;
    isLeftOut[chunk] = 1;
    totals.chunkBytes += size[chunk];
  }
  return totals;
}

export function readMalloc(
  target: Target,
  { arenas, image }: { arenas: Arena[]; image: LoadedImage | null },
  mapped: AddressRange[],
  heap: Pick<ProcessHeap, 'overhead' | 'counted'>,
): MallocState {
  const { memory } = target;
  const chunks = walkChunks(memory, arenas, mapped);
  const lists = new FreeLists(memory, chunks);
  const freeIn = (some: Arena[]): FreeTotal => {
    let [bytes, large] = [0, [] as AddressRange[]];
    for (const arena of some) {
      const walked = chunks.free.get(arena) ?? { bytes: 0, large: [] };
      // Either way of counting can end early.
      const own = Math.max(lists.bins(arena), walked.bytes) + lists.fastbins(arena) + arena.topBytes;
      bytes += Math.min(own, arena.systemBytes);
      large = large.concat(walked.large, { start: arena.top, end: arena.top + arena.topBytes });
    }
    const pages = union(large);
    return { bytes, resident: Math.max(0, bytes - bytesIn(pages)) + residentBytes(memory, pages) };
  };
  const [freeInMain, freeInOthers] = [freeIn(arenas.slice(0, 1)), freeIn(arenas.slice(1))];
  const cachedBytes = lists.threadCaches();

  const overhead = new Map<string, AddressRange[]>();
  for (const [address, part] of heap.overhead) {
    const chunk = chunks.address.indexOf(address);
    if (chunk < 0) continue;
    lists.isFree[chunk] = 1;
    const start = address - HEADER;
    overhead.set(part, [...(overhead.get(part) ?? []), { start, end: start + chunks.size[chunk] }]);
  }
  const counted = leaveOutCounted(chunks, lists.isFree, heap.counted);
  const overrun = arenas.find(({ isTopDamaged }) => isTopDamaged);
  const beforeTop =
    overrun && chunks.address.find((data, chunk) => data - HEADER + chunks.size[chunk] === overrun.top);
  const damage =
    chunks.damage ?? (overrun ? { record: 'header' as const, after: beforeTop ?? 0 } : lists.damage);
  const mayBeBusy =
    arenas.some(({ isLocked }) => isLocked) ||
    target.threads.some((thread) => image !== null && isRunningIn(image, target, thread));
  return {
    blocks: new Blocks(memory, chunks, lists.isFree),
    totalBytes: arenas.reduce((sum, { systemBytes }) => sum + systemBytes, bytesIn(mapped)),
    freeInMain,
    freeInOthers,
    cachedBytes,
    counted,
    overhead,
    unwalked: [...chunks.unwalked, ...chunks.gaps],
    missingBytes: bytesIn(chunks.unwalked) + unlocatedBytes(arenas),
    // What a cut core lacks reads as zeros.
    damage: damage && !target.isCut ? { ...damage, mayBeBusy } : null,
  };
}
