// Before GHC 9.6 a thread's label is a C string in one of the runtime's hash tables, under the thread's id.
import type { Memory } from '../../../target/memory.ts';
import type { AddressRange } from '../../../target/module.ts';
import { WORD } from '../layout.ts';
import { pointersIn } from './variables.ts';

const TABLE = { mask1: 8, mask2: 12, keys: 16, buckets: 20, segments: 24 };
const CELL = { key: 0, value: 8, next: 16 };
const SEGMENT_BUCKETS = 1024;
const MAX_SEGMENTS = 1024;
/** Other tables have addresses for keys. */
const MAX_THREAD_ID = 2 ** 38;

function labelsIn(memory: Memory, table: number): Map<number, string> | null {
  const mask = memory.u32(table + TABLE.mask1);
  const buckets = memory.u32(table + TABLE.buckets);
  const isTable =
    mask % SEGMENT_BUCKETS === SEGMENT_BUCKETS - 1 && memory.u32(table + TABLE.mask2) === 2 * mask + 1;
  if (!isTable || buckets > SEGMENT_BUCKETS * MAX_SEGMENTS) return null;
  const labels = new Map<number, string>();
  for (let bucket = 0; bucket < buckets; bucket++) {
    const segment = memory.word(table + TABLE.segments + Math.floor(bucket / SEGMENT_BUCKETS) * WORD);
    let cell = memory.word(segment + (bucket % SEGMENT_BUCKETS) * WORD);
    for (; cell !== 0; cell = memory.word(cell + CELL.next)) {
      const id = memory.word(cell + CELL.key);
      if (id > MAX_THREAD_ID || labels.has(id)) return null;
      labels.set(id, memory.cString(memory.word(cell + CELL.value)));
    }
  }
  // The table of locked files has small keys too, but its values start with a device number.
  return labels.values().some((label) => /^[^\p{Cc}\uFFFD]{3,}$/u.test(label)) ? labels : null;
}

export function findThreadLabels(memory: Memory, variables: AddressRange[]): Map<number, string> {
  for (const candidate of pointersIn(memory, variables)) {
    const labels = candidate % WORD === 0 ? labelsIn(memory, candidate) : null;
    if (labels) return labels;
  }
  return new Map();
}
