// Copying names from one process to another takes longer than laying a graph out, so each is sent only once.
import type { FlameSlice, SliceQuery, TraceQueries, TreeItem } from '../contract.ts';

/** With more than this, both ends start afresh. */
const MAX_KNOWN = 100_000;

export interface SentSlice extends Omit<FlameSlice, 'items'> {
  /** Of its items, among all that have been sent. */
  numbers: Int32Array;
  /** Those that are new, and the number of the first. */
  added: TreeItem[];
  firstAdded: number;
}

/** The queries as they go over a port. */
export type SentQueries = Omit<TraceQueries, 'flameSlice'> & { flameSlice(query: SliceQuery): SentSlice };

/** For one port. Items are told apart by identity. */
export function sliceSender(maxKnown = MAX_KNOWN): (slice: FlameSlice) => SentSlice {
  const known = new Map<TreeItem, number>();
  return ({ items, ...rest }) => {
    if (known.size > maxKnown) known.clear();
    const firstAdded = known.size;
    const added = [...new Set(items.filter((item) => !known.has(item)))];
    for (const item of added) known.set(item, known.size);
    return { ...rest, numbers: Int32Array.from(items, (item) => known.get(item) ?? 0), added, firstAdded };
  };
}

/** It must be given every slice of its sender, in order. A new sender may take over at any time. */
export function sliceReceiver(): (sent: SentSlice) => FlameSlice {
  const known: TreeItem[] = [];
  return ({ numbers, added, firstAdded, ...rest }) => {
    if (firstAdded > known.length) throw new Error('A part of the graph was lost on its way.');
    known.length = firstAdded;
    for (const item of added) known.push(item);
    return { ...rest, items: Array.from(numbers, (number) => known[number]) };
  };
}
