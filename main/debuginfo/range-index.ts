import { firstIndex } from '../../shared/search.ts';

/** Address ranges, which may overlap, each with a value. Add them all before the first search. */
export class RangeIndex<T> {
  private readonly starts: number[] = [];
  private readonly ends: number[] = [];
  private readonly values: T[] = [];
  /** The ranges by start, and the highest end up to each. */
  private sorted?: { order: number[]; reach: number[] };

  add(start: number, end: number, value: T): void {
    this.starts.push(start);
    this.ends.push(end);
    this.values.push(value);
  }

  /** Of the ranges that hold an address, the one that starts last, and of those the one added first. */
  at(address: number): T | undefined {
    return this.holding(address, 1).at(0);
  }

  /** Up to `limit` ranges that hold an address, in the order in which `at` prefers them. */
  holding(address: number, limit: number): T[] {
    const { starts, ends, values } = this;
    const { order, reach } = (this.sorted ??= this.sort());
    const found: T[] = [];
    let rank = firstIndex(order.length, (index) => starts[order[index]] > address) - 1;
    for (; rank >= 0 && reach[rank] > address && found.length < limit; rank--) {
      if (ends[order[rank]] > address) found.push(values[order[rank]]);
    }
    return found;
  }

  /** The nearest starts at or below an address, and above it. */
  startsAround(address: number): { below: number; above: number } {
    const { starts } = this;
    const { order } = (this.sorted ??= this.sort());
    const next = firstIndex(order.length, (index) => starts[order[index]] > address);
    return {
      below: next > 0 ? starts[order[next - 1]] : -Infinity,
      above: next < order.length ? starts[order[next]] : Infinity,
    };
  }

  private sort(): { order: number[]; reach: number[] } {
    const { starts, ends } = this;
    const order = starts.map((_, index) => index).sort((a, b) => starts[a] - starts[b] || b - a);
    let highest = 0;
    return { order, reach: order.map((index) => (highest = Math.max(highest, ends[index]))) };
  }
}
