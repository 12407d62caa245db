// Finds a heap's objects and edges by the values that SQL joins them on.
import { firstIndex } from '../../../shared/util/binary-search.ts';
import { ROOT, type Site } from '../../models/heap.ts';
import { idOf } from '../queries/heap/objects.ts';
import type { TraceData } from '../trace-data.ts';
import { ColumnSearch } from './column-search.ts';

export class HeapIndex {
  readonly objectCount: number;
  readonly hasDominators: boolean;
  private readonly data: TraceData;
  private readonly sites: Site[];
  private readonly addresses: ColumnSearch;
  private readonly dominators: ColumnSearch;
  /** The stored referrers would not do: they lack weak edges, and belong to a later stage. */
  private readonly targets: ColumnSearch;
  private lastSource = 0;

  /** It knows the stages that are stored by now. */
  constructor(data: TraceData) {
    this.data = data;
    this.sites = data.rows('sites');
    this.objectCount = this.sites.length > 0 ? data.file.length('site') : 0;
    this.hasDominators = data.hasDominators;
    this.addresses = new ColumnSearch(data, 'address');
    this.dominators = new ColumnSearch(data, 'dominator');
    this.targets = new ColumnSearch(data, 'edgeTarget');
  }

  get edgeCount(): number {
    return this.objectCount === 0 ? 0 : this.data.cell('firstEdge', this.objectCount);
  }

  siteOf(object: number): Site {
    return this.sites[this.data.cell('site', object)];
  }

  withId(id: string): number[] {
    const number = Number(id.replace(/^#/, ''));
    if (!Number.isInteger(number) || number < 0) return [];
    const candidates = id.startsWith('#') ? [number] : [...this.addresses.positionsOf(number)];
    return candidates.filter((object) => object < this.objectCount && idOf(this.data, object) === id);
  }

  dominatedBy(object: number): Iterable<number> {
    return this.hasDominators ? this.dominators.positionsOf(object).filter((child) => child !== ROOT) : [];
  }

  *edgesFrom(object: number): Generator<number> {
    const end = this.data.cell('firstEdge', object + 1);
    for (let edge = this.data.cell('firstEdge', object); edge < end; edge++) yield edge;
  }

  edgesTo(object: number): Iterable<number> {
    return this.targets.positionsOf(object);
  }

  /** Edges are mostly read in order, so the search widens from the last answer. */
  sourceOf(edge: number): number {
    const endsAfter = (object: number): boolean => this.data.cell('firstEdge', object + 1) > edge;
    let low = this.data.cell('firstEdge', this.lastSource) <= edge ? this.lastSource : 0;
    let width = 1;
    for (; low + width < this.objectCount && !endsAfter(low + width - 1); width *= 2) low += width;
    width = Math.min(width, this.objectCount - low);
    return (this.lastSource = low + firstIndex(width - 1, (at) => endsAfter(low + at)));
  }
}
