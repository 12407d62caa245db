// Divides the heap among its holders. A pile is what one field, variable, call or kind of thread leads to, short of
// the piles further on. Every object is in exactly one, so findings on piles blame no byte twice.
import type { Held, Holder } from '../../../../shared/contract/heap-claims.ts';
import { poolKeys } from '../../../../shared/text/threads.ts';
import { bucketed, type Buckets, membersOf, newColumn, release } from '../../../models/columns.ts';
import { isBlockSite, ROOT } from '../../../models/heap.ts';
import { type HeapEvidence, MIN_BYTES, siteOf } from '../evidence.ts';
import { fieldNames, withoutIndexes } from './holder-words.ts';
import { directHolder, isAnonymous, isNamedByProgram, isOwnHolder } from './holders.ts';
import { holderOnPath, type PathTree, pathTree } from './path-tree.ts';

/** Nothing smaller is a pile of its own. */
const MIN_SHARE = 0.01;
/** Only links of one structure can be so many large objects with alike paths. */
const MAX_LARGE_ALIKE = 1 / MIN_SHARE;
/** So many objects with alike paths are entries of something, and not parts of the program that have names. */
const ALIKE = 3;
const BULK = 100;
const MAX_STEPS_UP = 200;
/** A field of a record that has this much of it is the record. */
const NEARLY_ALL = 0.8;

export interface Pile {
  /** Where it starts. Alike holders, such as the threads of a pool, have one pile. */
  held: Held[];
  bytes: number;
  /** The pile that the path to its first object passes last. Null for pile 0, which has what no holder has. */
  outer: Pile | null;
  /** The pile that it has become a part of. */
  joined: Pile | null;
  number: number;
}

/** The pile that it is a part of by now, or else itself. */
export const whole = (pile: Pile): Pile => (pile.joined ? whole(pile.joined) : pile);

/** The object in which a holder has its place. */
function placeOf(evidence: HeapEvidence, holder: Holder): number {
  if (holder.by === 'field') return holder.steps[holder.steps.length - 1];
  if (holder.by === 'variable') return holderOnPath(evidence, holder.variable);
  return isOwnHolder(holder) ? ROOT : holder.object;
}

export class Piles {
  readonly tree: PathTree;
  /** By object: the number of its pile. */
  readonly pileOf: Int32Array;
  private readonly evidence: HeapEvidence;
  private readonly all: Pile[] = [{ held: [], bytes: 0, outer: null, joined: null, number: 0 }];
  /** By shape of path: how many objects have it, and how many large ones. */
  private readonly alike: Int32Array;
  private readonly largeAlike: Int32Array;
  private readonly least: number;
  private byPile: Buckets | null = null;

  constructor(evidence: HeapEvidence) {
    this.evidence = evidence;
    this.tree = pathTree(evidence);
    this.least = Math.max(MIN_BYTES, evidence.totalBytes * MIN_SHARE);
    const [shape, site, { weight }] = [evidence.pathShapes(), evidence.site(), this.tree];
    let shapes = 0;
    for (let object = 0; object < shape.length; object++)
      if (shape[object] >= shapes) shapes = shape[object] + 1;
    [this.alike, this.largeAlike] = [new Int32Array(shapes), new Int32Array(shapes)];
    const isPlumbing = Uint8Array.from(evidence.sites, ({ plumbing }) => Number(plumbing));
    for (let object = 1; object < shape.length; object++) {
      if (isPlumbing[site[object]] === 1) continue;
      this.alike[shape[object]]++;
      if (weight[object] >= this.least) this.largeAlike[shape[object]]++;
    }
    this.pileOf = newColumn(shape.length);
    this.divide(shape, isPlumbing);
    this.joinEntries();
    this.joinAlike();
    this.renumber();
  }

  /** Those that are large enough to say something of, largest first. */
  large(): Pile[] {
    return this.all
      .filter(({ joined, bytes, held }) => !joined && held.length > 0 && bytes >= this.least)
      .sort((a, b) => b.bytes - a.bytes);
  }

  at(object: number): Pile {
    return whole(this.all[this.pileOf[object]]);
  }

  /** Its objects, each after its parent. So a question about every pile takes one pass over the heap in all. */
  members({ number }: Pile): Int32Array {
    this.byPile ??= bucketed(this.pileOf, this.all.length, this.tree.order);
    return membersOf(this.byPile, number);
  }

  release(): void {
    this.dropMembers();
    release(this.pileOf, this.tree.order, this.tree.weight);
  }

  /** The objects at which other piles start directly after this one. */
  exceptions(pile: Pile): number[] {
    const { parent } = this.tree;
    return this.all.flatMap((other) =>
      other.joined || other === pile
        ? []
        : other.held.flatMap(({ object }) => (this.at(parent[object]) === pile ? object : [])),
    );
  }

  readonly isBulk = (object: number): boolean =>
    this.alike[this.evidence.pathShapeOf(object)] >= BULK &&
    !isAnonymous(siteOf(this.evidence, object)) &&
    siteOf(this.evidence, object).category !== 'mutable';

  /** `keepsHolders` is false for a pile that is only some entries of the other. Call `renumber` afterwards. */
  join(pile: Pile, into: Pile, keepsHolders: boolean): void {
    pile.joined = into;
    into.bytes += pile.bytes;
    if (keepsHolders) into.held = into.held.concat(pile.held);
  }

  renumber(): void {
    if (!this.all.some(({ joined }) => joined)) return;
    const [numbers, { pileOf }] = [Int32Array.from(this.all, (pile) => whole(pile).number), this];
    for (let object = 0; object < pileOf.length; object++) pileOf[object] = numbers[pileOf[object]];
    this.dropMembers();
  }

  private dropMembers(): void {
    if (this.byPile) release(this.byPile.members);
    this.byPile = null;
  }

  private divide(shape: Int32Array, isPlumbing: Uint8Array): void {
    const { evidence, pileOf, all, least, largeAlike } = this;
    const { parent, order, weight } = this.tree;
    const site = evidence.site();
    const standsAlone = Uint8Array.from(evidence.sites, ({ category, rootName }) =>
      Number(category === 'thread' || Boolean(rootName)),
    );
    const crowdOf = this.crowds();
    const crowds = new Map<string, Pile>();
    all[0].bytes = weight[ROOT];
    for (let at = 0; at < order.length; at++) {
      const object = order[at];
      pileOf[object] = pileOf[parent[object]];
      const own = site[object];
      if (standsAlone[own] === 0) {
        if (weight[object] < least || isPlumbing[own] === 1) continue;
        // Only the first link of a long structure can start a pile.
        if (largeAlike[shape[parent[object]]] > MAX_LARGE_ALIKE) continue;
      }
      const outer = all[pileOf[object]];
      const { rootName, mergeKey } = evidence.sites[own];
      const holder: Holder | null =
        standsAlone[own] === 1 ? { by: rootName ? 'self' : 'thread' } : this.holderWithin(outer, object);
      if (!holder) continue;
      const key = holder.by === 'thread' ? crowdOf(object) : rootName ? `root ${mergeKey}` : null;
      let pile = key === null ? undefined : crowds.get(key);
      if (!pile) all.push((pile = { held: [], bytes: 0, outer, joined: null, number: all.length }));
      if (key !== null) crowds.set(key, pile);
      pile.held.push({ object, holder });
      pile.bytes += weight[object];
      outer.bytes -= weight[object];
      pileOf[object] = pile.number;
    }
  }

  /** Threads are alike if their names differ only in numbers. Those without names go by their stacks. */
  private crowds(): (object: number) => string {
    const { threads, threadObject } = this.evidence;
    const records = new Map(threads.map((thread, index) => [threadObject[index], thread]));
    const poolOf = poolKeys(threads.map(({ label }) => label));
    return (object) => {
      const record = records.get(object);
      return record?.label ? `label ${poolOf(record.label)}` : `stack ${record?.stack}`;
    };
  }

  /** Null if the object is better taken for a part of the pile that its path comes through. */
  private holderWithin(outer: Pile, object: number): Holder | null {
    const { evidence } = this;
    const [site, first] = [siteOf(evidence, object), outer.held.at(0)];
    if (!site.counted && site.category !== 'collection') return null;
    const holder = directHolder(evidence, object);
    if (!holder) return this.recordHolder(object);
    const isInner =
      holder.by === 'variable' &&
      first?.holder.by === 'variable' &&
      this.pileOf[holder.variable] === outer.number;
    if (isInner && this.isNear(holder.variable, first.object)) return null;
    // The fields of a library's objects are its own affair, where the program has a name for the whole.
    const isLibrarys = holder.by === 'field' && siteOf(evidence, placeOf(evidence, holder)).isLibrary;
    const isNamed = first !== undefined && isNamedByProgram(evidence, first.holder);
    return isLibrarys && isNamed && siteOf(evidence, placeOf(evidence, holder)).category !== 'global'
      ? null
      : holder;
  }

  /** Whether only variables and nodes of collections lie between them, as in a channel. */
  private isNear(object: number, start: number): boolean {
    for (let step = object, steps = 0; steps < MAX_STEPS_UP; step = this.tree.parent[step], steps++) {
      const { category, plumbing } = siteOf(this.evidence, step);
      if (category !== 'mutable' && category !== 'collection' && !plumbing) return false;
      if (step === start) return true;
    }
    return true;
  }

  /** A record without names for its fields can have several large collections, each a cause of its own. */
  private recordHolder(object: number): Holder | null {
    const { evidence, tree } = this;
    const record = holderOnPath(evidence, object);
    const [outer, inner] = [siteOf(evidence, record), siteOf(evidence, object)];
    const isField =
      (outer.category === 'data' || outer.category === 'function') &&
      (inner.category === 'collection' || inner.category === 'thunk') &&
      this.alike[evidence.pathShapeOf(record)] < ALIKE &&
      tree.weight[object] < tree.weight[record] * NEARLY_ALL &&
      !evidence.hasNamedFields(record);
    return isField ? { by: 'record', object: record } : null;
  }

  /** Equal for holders that have the same place in alike objects. */
  private roleOf(held: Held): string {
    const { object, holder } = held;
    const { evidence } = this;
    const place = placeOf(evidence, holder);
    const site = siteOf(evidence, place);
    const target = holder.by === 'variable' ? holder.variable : object;
    const label =
      holder.by === 'call' || site.category === 'collection' ? '' : this.labelTowards(place, target);
    // The elements of an array in a structure are one field.
    const field = holder.by === 'field' ? fieldNames(evidence, held).at(-1) : undefined;
    const role = field?.includes('[') && (site.rootName || isBlockSite(site)) ? withoutIndexes(field) : label;
    return [holder.by, site.mergeKey, role, siteOf(evidence, object).mergeKey].join('\0');
  }

  /** Of the reference that leads to an object, through any boxes. */
  private labelTowards(place: number, target: number): number | null {
    let inner = target;
    while (this.tree.parent[inner] !== place && siteOf(this.evidence, this.tree.parent[inner]).plumbing)
      inner = this.tree.parent[inner];
    return this.evidence.labelBetween(place, inner) ?? this.evidence.labelBetween(place, target);
  }

  /** Whether the way from its outer pile leads through a collection, or comes from one of several threads. */
  private isEntry({ held: [{ object }], outer }: Pile): boolean {
    const { parent } = this.tree;
    if (outer && outer.held.length >= ALIKE) return true;
    const { mergeKey } = siteOf(this.evidence, object);
    for (
      let step = parent[object], steps = 0;
      steps < MAX_STEPS_UP && this.pileOf[step] === outer?.number;
      step = parent[step], steps++
    ) {
      const site = siteOf(this.evidence, step);
      if (site.category === 'collection' || site.mergeKey === mergeKey) return true;
    }
    return false;
  }

  /** A large field of one entry among many alike belongs to the collection. */
  private joinEntries(): void {
    const named = this.all.filter(({ held }) => held.length > 0 && !isOwnHolder(held[0].holder));
    const roles = new Map(named.map((pile) => [pile, this.roleOf(pile.held[0])]));
    const byRole = Map.groupBy(named, (pile) => roles.get(pile));
    for (const pile of named.toReversed()) {
      const { held, outer } = pile;
      const place = placeOf(this.evidence, held[0].holder);
      if (!outer || outer.held.length === 0 || this.alike[this.evidence.pathShapeOf(place)] < ALIKE) continue;
      // Every module has a scope, so scopes are alike without being entries.
      const { category, owner } = siteOf(this.evidence, place);
      const isScope = category === 'mutable' && owner !== null;
      const isAlone = this.largeAlike[this.evidence.pathShapeOf(held[0].object)] < ALIKE;
      if (isScope && isAlone && outer.bytes < pile.bytes) continue;
      const isTypical = (byRole.get(roles.get(pile))?.length ?? 0) > 1 || outer.bytes >= pile.bytes;
      if (isTypical && this.isEntry(pile)) this.join(pile, outer, false);
    }
  }

  /** One field of several instances of a class, or one call in several threads, is one cause. */
  private joinAlike(): void {
    const isOfClass = ({ holder }: Held): boolean => {
      const site = siteOf(this.evidence, placeOf(this.evidence, holder));
      return (
        holder.by === 'call' ||
        (!isOwnHolder(holder) &&
          (Boolean(site.rootName) || (site.category === 'data' && site.module !== null)))
      );
    };
    const piles = this.all.filter(({ joined, held }) => !joined && held.length > 0 && isOfClass(held[0]));
    for (const [first, ...others] of Map.groupBy(piles, ({ held }) => this.roleOf(held[0])).values())
      for (const other of others) this.join(other, first, true);
  }
}
