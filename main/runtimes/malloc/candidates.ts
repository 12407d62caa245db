// The words of a range of memory that may be pointers, by their value alone.
import { type Memory, PAGE_BYTES, pageOf } from '../../target/memory.ts';
import type { AddressRange } from '../../target/module.ts';

const PAGE_WORDS = PAGE_BYTES / 8;

export class Candidates {
  count = 0;
  readonly value = new Float64Array(PAGE_WORDS);
  /** In words, from where the reading began. */
  readonly slot = new Int32Array(PAGE_WORDS);
  private readonly memory: Memory;
  private readonly wanted: AddressRange;

  constructor(memory: Memory, wanted: AddressRange) {
    [this.memory, this.wanted] = [memory, wanted];
  }

  /** Reads from an aligned address up to `end` or the end of its page. Gives where it stopped. */
  read(start: number, end: number): number {
    const { value, slot } = this;
    const { start: lowest, end: highest } = this.wanted;
    const leastHigh = Math.floor(lowest / 2 ** 32);
    const mostHigh = Math.floor(highest / 2 ** 32);
    const halves = this.memory.page(start);
    const offset = (start - pageOf(start) * PAGE_BYTES) | 0;
    const words = Math.min(PAGE_BYTES - offset, end - start) >>> 3;
    let count = 0;
    for (let word = 0, half = offset >>> 2; word < words; word++, half += 2) {
      const high = halves[half + 1] | 0;
      if (high < leastHigh || high > mostHigh) continue;
      value[count] = high * 2 ** 32 + halves[half];
      slot[count] = word;
      if (value[count] >= lowest && value[count] < highest) count++;
    }
    this.count = count;
    return start + words * 8;
  }
}
