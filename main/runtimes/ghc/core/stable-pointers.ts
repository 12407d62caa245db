import type { Module } from '../../../target/module.ts';
import type { Closures } from '../closures.ts';
import { WORD } from '../layout.ts';
import type { Blocks } from '../process.ts';
import { pointersIn } from './variables.ts';

/** The table starts at this size, and doubles. */
const INITIAL_ENTRIES = 64;

/**
 * The entries of the table at `start`, with 0 for the free ones, or null if it is no such table. Each
 * entry is a closure or a link in the table's free list, which one null ends. That shape also gives
 * the length, whichever allocator made the table.
 */
function tableAt(closures: Closures, start: number): number[] | null {
  const { memory } = closures;
  const limit = start + memory.extent(start);
  const entries: number[] = [];
  let length = 0;
  let nulls = 0;
  let furthestLink = start;
  for (let at = start; at < limit; at += WORD) {
    const value = memory.word(at);
    const closure = closures.follow(value);
    const isClosure = closures.isClosure(closure);
    if (value === 0) nulls++;
    else if (!isClosure) {
      if (value < start || value >= limit || value % WORD !== 0) break;
      furthestLink = Math.max(furthestLink, value);
    }
    if (nulls > 1) break;
    const count = entries.push(isClosure ? closure : 0);
    if (count >= INITIAL_ENTRIES && (count & (count - 1)) === 0 && furthestLink <= at) length = count;
  }
  return length > 0 ? entries.slice(0, length) : null;
}

export function findStablePointers(closures: Closures, blocks: Blocks, runtime: Module): number[] | null {
  const variable = runtime.addressOf('stable_ptr_table');
  if (variable !== null) return tableAt(closures, closures.memory.word(variable));
  let longest: number[] | null = null;
  for (const candidate of new Set(pointersIn(closures.memory, runtime.bss))) {
    if (candidate % WORD !== 0 || blocks.isHeap(candidate)) continue;
    const table = tableAt(closures, candidate);
    // Shorter copies stay allocated until the collection after the table has grown.
    if (table?.some((entry) => entry !== 0) && table.length > (longest?.length ?? 0)) longest = table;
  }
  return longest;
}
