// A code object's `co_linetable`, as from 3.11. Only the first byte of an entry has its top bit set.
import { firstIndex } from '../../../shared/util/binary-search.ts';

const NO_LOCATION = 15;
/** These two forms start with a signed number of lines. */
const NO_COLUMNS = 13;
const LONG = 14;
/** Forms 10, 11 and 12 move on by 0, 1 and 2 lines. Lower ones stay on the line. */
const ONE_LINE = 10;
const INSTRUCTION_BYTES = 2;

function signedAt(table: Uint8Array, start: number): number {
  let value = 0;
  for (let at = start, shift = 0; shift < 32; at++, shift += 6) {
    value |= (table[at] & 63) << shift;
    if (!(table[at] & 64)) break;
  }
  return value & 1 ? -(value >>> 1) : value >>> 1;
}

/** Gives the line of the instruction at a byte offset, or null if it has none. */
export function decodeLines(table: Uint8Array, firstLine: number): (offset: number) => number | null {
  const ends: number[] = [];
  const lines: (number | null)[] = [];
  let line = firstLine;
  let end = 0;
  table.forEach((byte, at) => {
    if (byte < 0x80) return;
    const form = (byte >> 3) & 15;
    if (form === NO_COLUMNS || form === LONG) line += signedAt(table, at + 1);
    else if (form > ONE_LINE && form < NO_COLUMNS) line += form - ONE_LINE;
    ends.push((end += ((byte & 7) + 1) * INSTRUCTION_BYTES));
    lines.push(form === NO_LOCATION ? null : line);
  });
  return (offset) => lines.at(firstIndex(ends.length, (entry) => ends[entry] > offset)) ?? null;
}
