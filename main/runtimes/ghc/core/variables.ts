import type { Memory } from '../../../target/memory.ts';
import type { AddressRange } from '../../../target/module.ts';
import { WORD } from '../layout.ts';

const ANYWHERE: AddressRange = { start: 1, end: Infinity };

/** Every word of some ranges that could be a pointer `into` another. A stripped runtime's variables are found among these. */
export function* pointersIn(memory: Memory, ranges: AddressRange[], into = ANYWHERE): Generator<number> {
  for (const range of ranges) {
    const start = Math.ceil(range.start / WORD) * WORD;
    const end = Math.min(range.end, start + memory.extent(start));
    for (let address = start; address + WORD <= end; address += WORD) {
      const value = memory.word(address);
      if (value >= into.start && value < into.end && memory.has(value)) yield value;
    }
  }
}
