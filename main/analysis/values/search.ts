// Finds the values that contain a text, each as the one object that people think of.
import { plural } from '../../../shared/text/format.ts';
import { firstIndex } from '../../../shared/util/binary-search.ts';
import type { ValueHit } from '../../../shared/contract.ts';
import { IntList } from '../../models/columns.ts';
import type { Extent } from '../../models/contents.ts';
import { type Graph, targetOf } from '../../models/heap.ts';
import type { Gap, TextRole, WholeValue, WholeValues } from '../../models/whole-values.ts';
import { type EdgeStream, heldObjects } from './held.ts';
import { Matcher, type Scan } from './matcher.ts';

/** Progress is reported after this many objects, or characters. */
const STEP = 2 ** 20;
/** Values can share parts, so their lengths can add up to far more than the heap. They may cost this much in all. */
const [MIN_BUDGET, BUDGET_FOR_BYTE] = [2 ** 27, 8];
/** What each may cost after that. */
const LAST_ALLOWANCE = 2048;

const NOTES: Partial<Record<Gap | 'allowance', (count: number) => string>> = {
  cut: (count) =>
    `V8 cuts long strings when it writes a snapshot, so the rest of ${plural(count, 'string')} was not searched.`,
  missing: (count) =>
    `Parts of ${plural(count, 'value')} are damaged or not in the dump, and were not searched.`,
  allowance: (count) =>
    `Values overlap so much that only the start of ${plural(count, 'long value')} was searched.`,
};

export interface SearchedHeap extends EdgeStream {
  bytes: number;
  graph(): Graph;
  addressOf(object: number): number;
}

/** Tells whether a stretch lies within one of the extents. */
function coverOf(extents: Extent[]): (start: number, bytes: number) => boolean {
  extents.sort((one, other) => one.start - other.start);
  let furthest = 0;
  const ends = extents.map(({ start, bytes }) => (furthest = Math.max(furthest, start + bytes)));
  return (start, bytes) =>
    (ends[firstIndex(extents.length, (at) => extents[at].start > start) - 1] ?? 0) >= start + bytes;
}

export class ValueSearch {
  /** Those found so far. */
  readonly hits = new IntList();
  private readonly heap: SearchedHeap;
  private readonly values: WholeValues;
  private readonly text: string;
  private readonly matcher: Matcher;
  private readonly roles: (TextRole | null)[];
  private readonly isWanted: (site: number) => boolean;
  private readonly gapCounts = new Map<Gap | 'allowance', number>();
  /** Where the values that matched lie. */
  private readonly matched: Extent[] = [];
  private isCovered = coverOf([]);
  private budget: number;
  private cost = 0;

  constructor(heap: SearchedHeap, values: WholeValues, text: string, isWanted: (site: number) => boolean) {
    this.heap = heap;
    this.values = values;
    this.text = text;
    this.isWanted = isWanted;
    this.matcher = new Matcher(values, text);
    this.roles = heap.sites.map((site) => values.roleOf(site));
    this.budget = MIN_BUDGET + BUDGET_FOR_BYTE * heap.bytes;
  }

  get hasCandidates(): boolean {
    return this.roles.some((role, site) => role !== null && role !== 'link' && this.isWanted(site));
  }

  get notes(): string[] {
    const notes = Array.from(this.gapCounts, ([gap, count]) => NOTES[gap]?.(count));
    const { spoiling } = this.values;
    const isSpoilt = spoiling?.spelt(this.text) !== this.text;
    return [isSpoilt && spoiling?.note, ...notes].filter((note) => typeof note === 'string');
  }

  /** Yields the share that is done, which stays below 1. */
  *run(): Generator<number, undefined> {
    const { heap, hits, isWanted } = this;
    const sitesOf = (role: TextRole, accepts = isWanted): Uint8Array =>
      Uint8Array.from(this.roles, (own, site) => Number(own === role && accepts(site)));
    const [values, views] = [sitesOf('value'), sitesOf('view')];
    const storage = sitesOf('storage', (site) => views.includes(1) || isWanted(site));
    const passes = [values, storage, views].filter((sites) => sites.includes(1));
    const pass = (
      sites: Uint8Array,
      visit: (object: number) => void,
      isHeld: Uint8Array | null = null,
    ): Iterable<number> =>
      passes.includes(sites)
        ? this.each(sites, isHeld, visit).map((share) => (passes.indexOf(sites) + share) / passes.length)
        : [];

    yield 0;
    const isHeld = values.includes(1) ? heldObjects(heap, this.values) : null;
    yield* pass(values, (object) => this.tryValue(object), isHeld);
    const stores = new Set<number>();
    yield* pass(storage, (object) => this.scan(object, {}) && stores.add(object));
    if (stores.size === 0) return;
    const graph = views.includes(1) ? heap.graph() : null;
    yield* pass(views, (object) => {
      const { firstEdge, edgeTarget } = graph!;
      for (let edge = firstEdge[object]; edge < firstEdge[object + 1]; edge++)
        if (stores.has(targetOf(edgeTarget[edge]))) return this.tryValue(object);
    });
    this.isCovered = coverOf(this.matched);
    for (const object of stores) if (isWanted(heap.site[object]) && this.scanAgain(object)) hits.push(object);
  }

  matchIn(hit: number): ValueHit['match'] {
    this.scanAgain(hit);
    return this.matcher.match();
  }

  private *each(
    sites: Uint8Array,
    isHeld: Uint8Array | null,
    visit: (object: number) => void,
  ): Generator<number> {
    const { length } = this.heap.site;
    for (let next = 0; next < length;) {
      next = this.step(next, sites, isHeld, visit);
      yield (next - 1) / length;
    }
  }

  /** Gives the object to go on with. A loop is much slower inside a generator. */
  private step(
    first: number,
    sites: Uint8Array,
    isHeld: Uint8Array | null,
    visit: (object: number) => void,
  ): number {
    const { site } = this.heap;
    const end = Math.min(site.length, first + STEP);
    this.cost = 0;
    for (let object = first; object < end; object++) {
      if (sites[site[object]] === 0 || isHeld?.[object] === 0) continue;
      visit(object);
      if (this.cost > STEP) return object + 1;
    }
    return end;
  }

  private tryValue(object: number): void {
    const { matcher, matched } = this;
    const isMatch = this.scan(object, { allowance: Math.max(this.budget, LAST_ALLOWANCE) });
    if (matcher.cost > LAST_ALLOWANCE) this.budget -= matcher.cost;
    if (!isMatch) return;
    this.hits.push(object);
    // Chunks that follow each other in one buffer count as one, for a match that lies across them.
    let last: Extent | undefined;
    for (const { start, bytes } of matcher.extents)
      if (last && last.start + last.bytes === start) last.bytes += bytes;
      else matched.push((last = { start, bytes }));
  }

  private open(object: number): WholeValue {
    const address = this.heap.addressOf(object);
    const value = this.values.open(address, object) ?? { encoding: null, pieces: [] };
    const buffer = this.values.bufferOf?.(address, object);
    return buffer ? { ...value, pieces: [buffer] } : value;
  }

  private scan(object: number, how: Scan): boolean {
    const { matcher, gapCounts } = this;
    const isMatch = matcher.scan(this.open(object), how);
    this.cost += matcher.cost;
    if (!isMatch && matcher.gaps.size > 0)
      for (const gap of matcher.gaps) gapCounts.set(gap, (gapCounts.get(gap) ?? 0) + 1);
    return isMatch;
  }

  /** In storage, it passes over the matches that a value has. */
  private scanAgain(object: number): boolean {
    const { matcher } = this;
    const isStorage = this.roles[this.heap.site[object]] === 'storage';
    return matcher.scan(this.open(object), {
      wantsContext: true,
      accepts: (offset, length) => !isStorage || !this.isCovered(matcher.extents[0].start + offset, length),
    });
  }
}
