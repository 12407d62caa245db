// Pages of a collection's entries. A runtime can only walk them from the start, and there can be millions.
import type { Range } from '../../../shared/contract.ts';
import { formatCount, plural } from '../../../shared/text/format.ts';
import type { Collection, Entries, Entry } from '../../models/collections.ts';

/** How far back a reader can scroll before the walk must start again. */
const KEPT_BEHIND = 20_000;
/** Where a collection does not state its size, so many entries past a page are counted. */
const COUNTED_AHEAD = 20_000;
/** A ranking keeps this many times the entries that were asked for, so that the next pages need no new walk. */
const RANKED_AHEAD = 8;

export interface Placed {
  index: number;
  entry: Entry;
}

export class EntryWalk {
  readonly collection: Collection;
  private readonly sizeOf: (entry: Entry) => number;
  private readonly onStep: (count: number) => void;
  private cursor: Entries;
  private mostSeen = 0;
  /** The entries from `first` up to where the cursor is. */
  private kept: Entry[] = [];
  private first = 0;
  private ranked: Placed[] = [];
  /** Known once a walk has ended. */
  private end: { count: number; note: string | undefined } | null = null;

  /** `onStep` is told how many entries a walk has passed. */
  constructor(collection: Collection, sizeOf: (entry: Entry) => number, onStep: (count: number) => void) {
    this.onStep = onStep;
    this.collection = collection;
    this.sizeOf = sizeOf;
    this.cursor = collection.entries();
  }

  /** Only a least count, unless `isCounted`. */
  get count(): number {
    return this.end?.count ?? this.collection.count ?? this.mostSeen;
  }

  get isCounted(): boolean {
    return this.end !== null || this.collection.count !== null;
  }

  countAll(): void {
    if (!this.isCounted) this.walkAll(() => {});
  }

  get note(): string | null {
    const { end, collection } = this;
    const mismatch =
      end !== null &&
      collection.count !== null &&
      collection.count !== end.count &&
      `It says that it has ${plural(collection.count, 'entry', 'entries')}, but ${formatCount(end.count)} could be listed.`;
    return [...new Set([collection.caveat, mismatch, end?.note])].filter(Boolean).join(' ') || null;
  }

  inOrder({ offset, limit }: Range): Placed[] {
    if (offset < this.first) [this.cursor, this.kept, this.first] = [this.collection.entries(), [], 0];
    const keepFrom = offset - KEPT_BEHIND;
    const dropped = Math.min(this.kept.length, Math.max(0, keepFrom - this.first));
    this.kept.splice(0, dropped);
    this.first += dropped;
    // One more than is asked for, so that the last page knows how the walk ends.
    const last = offset + limit + (this.isCounted ? 0 : COUNTED_AHEAD);
    for (let at = this.first + this.kept.length; at <= last && at !== this.end?.count; at++) {
      const next = this.cursor.next();
      if (next.done) {
        this.end = { count: at, note: next.value };
        break;
      }
      this.mostSeen = Math.max(this.mostSeen, at + 1);
      this.onStep(at);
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

  private walkAll(visit: (entry: Entry, index: number) => void): void {
    const entries = this.collection.entries();
    let [next, count] = [entries.next(), 0];
    for (; !next.done; next = entries.next()) {
      this.onStep(count);
      visit(next.value, count++);
    }
    this.end = { count, note: next.value };
  }
}
