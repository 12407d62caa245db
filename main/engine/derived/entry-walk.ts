// Pages of a collection's entries. A runtime can only walk them from the start, and there can be millions.
import type { Range } from '../../../shared/contract.ts';
import { formatCount, plural } from '../../../shared/text/format.ts';
import type { Collection, Entries, Entry } from '../../models/collections.ts';

/** How far back a reader can scroll before the walk must start again. */
const KEPT_BEHIND = 20_000;
/** A ranking keeps this many times the entries that were asked for, so that the next pages need no new walk. */
const RANKED_AHEAD = 8;

export interface Placed {
  index: number;
  entry: Entry;
}

export class EntryWalk {
  readonly collection: Collection;
  private readonly sizeOf: (entry: Entry) => number;
  private cursor: Entries;
  /** The entries from `first` up to where the cursor is. */
  private kept: Entry[] = [];
  private first = 0;
  private ranked: Placed[] = [];
  /** Known once a walk has ended. */
  private end: { count: number; note: string | undefined } | null = null;

  constructor(collection: Collection, sizeOf: (entry: Entry) => number) {
    this.collection = collection;
    this.sizeOf = sizeOf;
    this.cursor = collection.entries();
  }

  get count(): number {
    return this.end?.count ?? this.collection.count ?? this.walkAll(() => {});
  }

  get note(): string | null {
    const { end, collection } = this;
    const mismatch =
      end !== null &&
      collection.count !== null &&
      collection.count !== end.count &&
      `It says that it has ${plural(collection.count, 'entry', 'entries')}, but ${formatCount(end.count)} could be listed.`;
    return [collection.caveat, mismatch, end?.note].filter(Boolean).join(' ') || null;
  }

  inOrder({ offset, limit }: Range): Placed[] {
    if (offset < this.first) [this.cursor, this.kept, this.first] = [this.collection.entries(), [], 0];
    const keepFrom = offset - KEPT_BEHIND;
    const dropped = Math.min(this.kept.length, Math.max(0, keepFrom - this.first));
    this.kept.splice(0, dropped);
    this.first += dropped;
    // One more than is asked for, so that the last page knows how the walk ends.
    for (let at = this.first + this.kept.length; at <= offset + limit && at !== this.end?.count; at++) {
      const next = this.cursor.next();
      if (next.done) {
        this.end = { count: at, note: next.value };
        break;
      }
      if (at < keepFrom) this.first++;
      else this.kept.push(next.value);
    }
    return this.kept
      .slice(offset - this.first, offset + limit - this.first)
      .map((entry, at) => ({ index: offset + at, entry }));
  }

  /** Equals keep their order. */
  largestFirst({ offset, limit }: Range): Placed[] {
    if (this.ranked.length < Math.min(offset + limit, this.end?.count ?? Infinity))
      this.ranked = this.largest((offset + limit) * RANKED_AHEAD);
    return this.ranked.slice(offset, offset + limit);
  }

  private largest(count: number): Placed[] {
    const found: (Placed & { size: number })[] = [];
    let threshold = -1;
    const cutBack = (): unknown => found.sort((a, b) => b.size - a.size).splice(count);
    this.walkAll((entry, index) => {
      const size = this.sizeOf(entry);
      if (size <= threshold || found.push({ index, entry, size }) < 2 * count) return;
      cutBack();
      threshold = found[count - 1].size;
    });
    cutBack();
    return found;
  }

  private walkAll(visit: (entry: Entry, index: number) => void): number {
    const entries = this.collection.entries();
    for (let count = 0; ; count++) {
      const next = entries.next();
      if (next.done) return (this.end = { count, note: next.value }).count;
      visit(next.value, count);
    }
  }
}
