// Divides the writable memory that no runtime has claimed among malloc, stacks, static data and the rest.
import type { AddressRange } from '../../target/module.ts';
import { union, without } from '../../target/ranges.ts';
import { PAGE, touchedRanges } from '../../target/residency.ts';
import type { LoadedImage, Target } from '../../target/target.ts';
import { threadMemories, type ThreadMemory } from '../../target/thread-memory.ts';
import type { Arena } from './arenas.ts';
import { RunFinder } from './chunk-runs.ts';
import { mappedChunkBytes } from './chunks.ts';
import { dataOf } from './module-data.ts';

export interface Regions {
  threads: ThreadMemory[];
  /** This and `other` have only the pages that are not all zeros. */
  data: { image: LoadedImage; ranges: AddressRange[] }[];
  arenaHeaps: AddressRange[];
  mappedChunks: AddressRange[];
  other: AddressRange[];
}

/** It adds the heaps that it finds of a main arena in several pieces. */
export function divideMemory(target: Target, claimed: AddressRange[], arenas: Arena[]): Regions {
  const { memory, writable, images } = target;
  const arenaHeaps = (): AddressRange[] => union(arenas.flatMap(({ heaps }) => heaps));
  const taken = [...claimed, ...arenaHeaps()];
  // A stack in one of those, as a coroutine's may be, is a part of it.
  const threads = threadMemories({ ...target, writable: without(writable, taken) });
  const data = images.map((image) => ({ image, ranges: without(dataOf(target, image), taken) }));
  const rest = without(union(writable), [
    ...taken,
    ...threads.flatMap(({ mapping }) => mapping ?? []),
    ...data.flatMap(({ ranges }) => ranges),
  ]);
  const mappedChunks: AddressRange[] = [];
  const scattered = arenas.find(
    ({ isMain, heaps, systemBytes }) => isMain && heaps.length === 0 && systemBytes > 0,
  );
  const runs = scattered && new RunFinder(memory, scattered);
  const other = touchedRanges(memory, rest, (start, room, page) => {
    const bytes = arenas.length > 0 ? mappedChunkBytes(page, room) : 0;
    if (bytes > 0) mappedChunks.push({ start, end: start + bytes });
    const end = bytes === 0 && start % PAGE === 0 ? (runs?.endOf(start, start + room) ?? 0) : 0;
    if (end > 0) scattered?.heaps.push({ start, end, firstChunk: start });
    return end > 0 ? end - start : bytes;
  });
  return {
    threads,
    data: data.map(({ image, ranges }) => ({ image, ranges: touchedRanges(memory, ranges) })),
    arenaHeaps: arenaHeaps(),
    mappedChunks,
    other,
  };
}
