/** By rank of start: each range's start and number, and the highest end so far. */
interface Sorted {
  starts: Float64Array;
  order: Int32Array;
  reach: Float64Array;
}

/** `firstIndex` without its callback, which would be most of the cost of sorting a large symbol table. */
export function rankAbove(starts: Float64Array, address: number): number {
  let low = 0;
  let high = starts.length;
  while (low < high) {
    const middle = (low + high) >>> 1;
    if (starts[middle] > address) high = middle;
    else low = middle + 1;
  }
  return low;
}

/** So few are searched in less time than it takes to sort them. Most inlined calls have only a few inside. */
const MAX_UNSORTED = 32;

/** Address ranges, which may overlap, each with a value. Add them all before the first search. */
export class RangeIndex<T> {
  private readonly starts: number[] = [];
  private readonly ends: number[] = [];
  private readonly values: T[] = [];
  private sorted?: Sorted;

  add(start: number, end: number, value: T): void {
    this.starts.push(start);
    this.ends.push(end);
    this.values.push(value);
  }

  /** Of the ranges that hold an address, the one that starts last, and of those the one added first. */
  at(address: number): T | undefined {
    const { starts, ends } = this;
    if (starts.length > MAX_UNSORTED) return this.holding(address, 1).at(0);
    let best = -1;
    for (let at = 0; at < starts.length; at++)
      if (starts[at] <= address && ends[at] > address && (best < 0 || starts[at] > starts[best])) best = at;
    return best < 0 ? undefined : this.values[best];
  }

  /** Up to `limit` ranges that hold an address, in the order in which `at` prefers them. */
  holding(address: number, limit: number): T[] {
    const { ends, values } = this;
    const { starts, order, reach } = (this.sorted ??= this.sort());
    const found: T[] = [];
    for (
      let rank = rankAbove(starts, address) - 1;
      rank >= 0 && reach[rank] > address && found.length < limit;
      rank--
    ) {
      if (ends[order[rank]] > address) found.push(values[order[rank]]);
    }
    return found;
  }

  /** The nearest starts at or below an address, and above it. */
  startsAround(address: number): { below: number; above: number } {
    const { starts } = (this.sorted ??= this.sort());
    const next = rankAbove(starts, address);
    return {
      below: next > 0 ? starts[next - 1] : -Infinity,
      above: next < starts.length ? starts[next] : Infinity,
    };
  }

  /** Numbers sort several times faster without a comparator, so each range finds its rank afterwards. */
  private sort(): Sorted {
    const starts = new Float64Array(this.starts).sort();
    const { length } = starts;
    const order = new Int32Array(length);
    const taken = new Int32Array(length);
    for (let index = 0; index < length; index++) {
      const last = rankAbove(starts, this.starts[index]) - 1;
      order[last - taken[last]++] = index;
    }
    const reach = new Float64Array(length);
    for (let rank = 0, highest = 0; rank < length; rank++)
      reach[rank] = highest = Math.max(highest, this.ends[order[rank]]);
    return { starts, order, reach };
  }
}
