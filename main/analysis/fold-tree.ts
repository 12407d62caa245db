// Folds a tree of millions of objects into a small tree of groups. Siblings of one kind merge, a run
// of one kind becomes one group, and recursion through several kinds is cut where a step repeats.
import { IntList } from '../models/columns.ts';
import type { Site } from '../models/heap.ts';
import { Interner, PairIndex } from '../models/interning.ts';

/** Deeper objects count as part of the group above them. */
const MAX_DEPTH = 200;
export const PLUMBING = -1;
const NO_KIND = -2;

/** Numbers the kinds of a heap's sites. */
export function kindsOf(sites: Site[]): Int32Array {
  const kinds = new Interner<string, null>();
  return Int32Array.from(sites, ({ mergeKey, plumbing }) =>
    plumbing ? PLUMBING : kinds.intern(mergeKey, () => null),
  );
}

/** An entry is a way into a group: the group of an object's parent, and the object's site. */
export class TreeFolder {
  /** By group. Group 0 is the root. */
  readonly parent = new IntList();
  /** By entry. */
  readonly entryGroup = new IntList();
  private readonly entries = new PairIndex();
  private readonly kindOfSite: Int32Array;
  /** By site: the last way in. Most objects of a site take the same. */
  private readonly lastGroup: Int32Array;
  private readonly lastEntry: Int32Array;
  private readonly kind = new IntList();
  private readonly children = new PairIndex();
  private readonly childGroup = new IntList();

  constructor(sites: Site[]) {
    this.kindOfSite = kindsOf(sites);
    this.lastGroup = new Int32Array(sites.length).fill(-1);
    this.lastEntry = new Int32Array(sites.length);
    this.addGroup(-1);
  }

  addGroup(parent: number, kind = NO_KIND): number {
    this.parent.push(parent);
    this.kind.push(kind);
    return this.parent.length - 1;
  }

  enter(parentGroup: number, site: number): number {
    return this.lastGroup[site] === parentGroup ? this.lastEntry[site] : this.findEntry(parentGroup, site);
  }

  /** Like `enter`, but the object does not merge with its siblings. It still joins a run. */
  enterAlone(parentGroup: number, site: number): number {
    const shared = this.enter(parentGroup, site);
    if (this.parent.values[this.entryGroup.values[shared]] !== parentGroup) return shared;
    return this.enter(this.addGroup(parentGroup, this.kindOfSite[site]), site);
  }

  siteOf(entry: number): number {
    return this.entries.seconds.values[entry];
  }

  /** False for plumbing, which only adds its bytes to a group. */
  isMember(entry: number): boolean {
    return this.kindOfSite[this.siteOf(entry)] === this.kind.values[this.entryGroup.values[entry]];
  }

  private findEntry(parentGroup: number, site: number): number {
    const entry = this.entries.intern(parentGroup, site);
    if (entry === this.entryGroup.length)
      this.entryGroup.push(this.groupBelow(parentGroup, this.kindOfSite[site]));
    this.lastGroup[site] = parentGroup;
    return (this.lastEntry[site] = entry);
  }

  private groupBelow(group: number, kind: number): number {
    const kinds = this.kind.values;
    const parents = this.parent.values;
    if (kind === PLUMBING || kind === kinds[group]) return group;
    let depth = 0;
    for (let above = group; above > 0; above = parents[above], depth++) {
      if (kinds[above] === kind && kinds[parents[above]] === kinds[group]) return above;
    }
    if (depth >= MAX_DEPTH) return group;
    const child = this.children.intern(group, kind);
    if (child === this.childGroup.length) this.childGroup.push(this.addGroup(group, kind));
    return this.childGroup.values[child];
  }
}
