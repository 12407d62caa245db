// Where the main arena could not grow in one piece, it has several runs of chunks, and no list of them.
// Each ends at the top chunk, or in a fence of two headers at the end of a page.
import type { Memory } from '../../target/memory.ts';
import { PAGE } from '../../target/residency.ts';
import { type Arena, chunkSize, HEADER } from './arenas.ts';

export const MIN_CHUNK = 32;
export const PREVIOUS_IN_USE = 1;
const FLAGS = 7;
/** Bytes that look like so many chunks in a row are chunks, so no other run starts among them. */
const CONVINCING_CHUNKS = 16;

/** The end of the fence at a chunk, or 0. What was left of a top chunk can be a third header before it. */
export function fenceEnd(memory: Memory, chunk: number): number {
  let end = chunk;
  while (end < chunk + 3 * HEADER && chunkSize(memory, end) === HEADER) end += HEADER;
  return end >= chunk + 2 * HEADER ? end : 0;
}

export class RunFinder {
  private readonly memory: Memory;
  private readonly arena: Arena;
  private damagedUpTo = 0;

  constructor(memory: Memory, arena: Arena) {
    [this.memory, this.arena] = [memory, arena];
  }

  /** The end of the run that starts at a chunk, or 0 if none does. Ask in the order of the addresses. */
  endOf(first: number, limit: number): number {
    const { memory, arena } = this;
    if (first < this.damagedUpTo || (memory.u32(first + 8) & FLAGS) !== PREVIOUS_IN_USE) return 0;
    for (let chunk = first, count = 0, size; chunk + HEADER <= limit; chunk += size, count++) {
      if (chunk === arena.top) return Math.min(chunk + arena.topBytes, limit);
      size = chunkSize(memory, chunk);
      const end = size === HEADER ? fenceEnd(memory, chunk) : 0;
      if (end > 0 && end <= limit && end % PAGE === 0) return end;
      if (size < MIN_CHUNK || (memory.u32(chunk + 8) & (HEADER - 1)) > PREVIOUS_IN_USE) break;
      if (count >= CONVINCING_CHUNKS) this.damagedUpTo = chunk;
    }
    return 0;
  }

  /** The first chunk of the next run, after memory that the program took with `sbrk`. Or else `limit`. */
  nextAfter(start: number, limit: number): number {
    let chunk = start;
    while (chunk < limit && this.endOf(chunk, limit) === 0) chunk += HEADER;
    return Math.min(chunk, limit);
  }
}
