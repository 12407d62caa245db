// Why a pile is large, where the graph shows more than that it has many entries.
import type { HeapClaim } from '../../../../shared/contract/heap-claims.ts';
import { newColumn, release } from '../../../models/columns.ts';
import { ROOT, type Site } from '../../../models/heap.ts';
import { type HeapEvidence, siteOf } from '../evidence.ts';
import { referrersOf } from './holders.ts';
import { heaviest, type Makeup, type Part, SEVERAL } from './makeup.ts';
import { holderOnPath } from './path-tree.ts';
import type { Pile, Piles } from './piles.ts';

export type Claim<Name extends HeapClaim['claim']> = Extract<HeapClaim, { claim: Name }>;

/** A parser's result is a tree of thunks, but none so deep. */
const MIN_CHAIN_LENGTH = 30;
const MIN_LINKS = 200;
const MANY = 50;
const MIN_UNEVALUATED_SHARE = 0.15;
/** Of the records of a type, and of the nodes of a collection. */
const [NEARLY_EVERY, MOST] = [0.9, 0.5];
/** A closure that has no more than this has only what any closure needs. */
const MIN_CAPTURED_BYTES = 512;

/** Looks at one pile. Each question is a pass over the heap, so it is asked only where the make-up suggests it. */
export class Causes {
  private readonly evidence: HeapEvidence;
  private readonly piles: Piles;
  private readonly pile: Pile;
  private readonly makeup: Makeup;

  constructor(evidence: HeapEvidence, piles: Piles, pile: Pile, makeup: Makeup) {
    this.evidence = evidence;
    this.piles = piles;
    this.pile = pile;
    this.makeup = makeup;
  }

  chain(): Claim<'chain'> | null {
    const { evidence, piles, pile } = this;
    const thunks = this.makeup.bySite.filter(({ site }) => site.category === 'thunk');
    if (thunks.reduce((sum, { count }) => sum + count, 0) < MIN_LINKS) return null;
    const [site, { parent, order }] = [evidence.site(), piles.tree];
    const role = Uint8Array.from(evidence.sites, ({ category, plumbing }) =>
      plumbing ? 1 : category === 'thunk' ? 2 : 0,
    );
    const [depth, links] = [newColumn(site.length), new Int32Array(role.length)];
    let last = ROOT;
    for (let at = 0; at < order.length; at++) {
      const object = order[at];
      if (role[site[object]] === 0 || piles.pileOf[object] !== pile.number) continue;
      depth[object] = depth[parent[object]] + role[site[object]] - 1;
      if (role[site[object]] === 1) continue;
      if (depth[object] > depth[last]) last = object;
      if (depth[object] > MIN_CHAIN_LENGTH / 2) links[site[object]]++;
    }
    const longest = depth[last];
    release(depth);
    const deep = links.reduce((sum, count) => sum + count, 0);
    if (longest < MIN_CHAIN_LENGTH || deep < MIN_LINKS / 2) return null;
    // The thunks that wait for each other can be a library's, each with one of the program's beside it.
    const candidates = thunks.filter(({ sites: [index] }) => links[index] * 4 >= deep);
    const own = candidates.find((part) => part.site.location) ?? heaviest(candidates) ?? thunks[0];
    return { claim: 'chain', site: own.sites[0], count: own.count, longest, last };
  }

  unevaluated(): Claim<'unevaluated'> | null {
    const { pile, makeup } = this;
    const candidates = makeup.bySite
      .filter(
        ({ site, count, weight, bytes }) =>
          site.category === 'thunk' &&
          count >= MANY &&
          weight >= Math.max(2 * bytes, pile.bytes * MIN_UNEVALUATED_SHARE),
      )
      .sort(
        (a, b) => Number(b.site.location !== null) - Number(a.site.location !== null) || b.weight - a.weight,
      );
    for (const part of candidates.slice(0, 3)) {
      const { mergeKey, category } = siteOf(this.evidence, holderOnPath(this.evidence, part.example));
      const records = makeup.byKind.find(({ site }) => site.mergeKey === mergeKey);
      if (!records || records.count < MANY || (category !== 'data' && category !== 'collection')) continue;
      const { bytes, holders } = this.below(part, records.sites);
      if (
        holders >= records.count * (category === 'data' ? NEARLY_EVERY : MOST) &&
        bytes >= pile.bytes * MIN_UNEVALUATED_SHARE
      )
        return {
          claim: 'unevaluated',
          site: part.sites[0],
          recordSites: records.sites,
          records: records.count,
          count: holders,
          bytes,
        };
    }
    return null;
  }

  /** The first thunk of the program's on the way to those of a site. Evaluating it is what frees them. */
  outerThunk(site: number): Claim<'outer-thunk'> | null {
    const { evidence, piles, pile } = this;
    const inner = this.makeup.bySite.find(({ sites }) => sites[0] === site)?.example ?? ROOT;
    let object = inner;
    for (let step = inner; step !== ROOT && piles.at(step) === pile; step = piles.tree.parent[step]) {
      const { category, location } = siteOf(evidence, step);
      if (category === 'thunk' && location) object = step;
    }
    const isElsewhere = siteOf(evidence, object).location?.line !== evidence.sites[site].location?.line;
    return object !== inner && isElsewhere ? { claim: 'outer-thunk', object, inner } : null;
  }

  captured(): Claim<'captured'> | null {
    return this.keptBy(({ category }) => category === 'function');
  }

  sliced(): Claim<'captured'> | null {
    return this.keptBy(({ name }) => this.evidence.traits.sliceNames.includes(name));
  }

  queued(): Claim<'queued'> | null {
    const { evidence } = this;
    const [{ object, holder }] = this.pile.held;
    if (holder.by !== 'variable' || siteOf(evidence, object).name !== 'list') return null;
    const queue = referrersOf(evidence, holder.variable).find((referrer) =>
      evidence.traits.listQueues.includes(siteOf(evidence, referrer).name),
    );
    return queue === undefined ? null : { claim: 'queued', queue };
  }

  unsent(): Claim<'unsent'> | null {
    const buffer = this.makeup.byKind.find(({ site }) =>
      this.evidence.traits.writeBuffers.includes(site.name),
    );
    const isMost = buffer && this.piles.tree.weight[buffer.example] >= this.pile.bytes * MOST;
    return isMost ? { claim: 'unsent', state: buffer.example } : null;
  }

  unread(): Claim<'unread'> | null {
    const { evidence, pile } = this;
    const cells = heaviest(
      this.makeup.byKind.filter(
        ({ site, count }) => evidence.traits.queueCells.includes(site.name) && count >= MANY,
      ),
    );
    if (!cells || cells.weight < pile.bytes * MOST) return null;
    const first = cells.example;
    let reader = evidence.dominatorOf(first);
    while (reader !== ROOT && siteOf(evidence, reader).category !== 'thread')
      reader = evidence.dominatorOf(reader);
    const thread = reader === ROOT ? -1 : evidence.threadObject.indexOf(reader);
    return {
      claim: 'unread',
      sites: cells.sites,
      count: cells.count,
      first,
      reader: thread < 0 ? null : thread,
    };
  }

  /** Small objects of one site that each keep much, and most of the pile between them. */
  private keptBy(isWanted: (site: Site) => boolean): Claim<'captured'> | null {
    const part = heaviest(this.makeup.bySite.filter(({ site, count }) => isWanted(site) && count >= SEVERAL));
    if (!part || part.weight < this.pile.bytes * MOST) return null;
    const { bytes } = this.below(part);
    const isMuch = bytes >= this.pile.bytes * MOST && bytes >= part.count * MIN_CAPTURED_BYTES;
    return isMuch ? { claim: 'captured', site: part.sites[0], count: part.count, bytes } : null;
  }

  /** The bytes of the pile whose paths pass an object of a site, and how many of `holderSites` refer to one there. */
  private below({ sites: [wanted] }: Part, holderSites: number[] = []): { bytes: number; holders: number } {
    const { evidence, piles, pile } = this;
    const [site, size, { parent, order }] = [evidence.site(), evidence.size(), piles.tree];
    const [BELOW, HOLDER] = [1, 2];
    const [marks, isHolder] = [new Uint8Array(site.length), new Set(holderSites)];
    let [bytes, holders] = [0, 0];
    for (let at = 0; at < order.length; at++) {
      const object = order[at];
      if (
        piles.pileOf[object] !== pile.number ||
        (site[object] !== wanted && !(marks[parent[object]] & BELOW))
      )
        continue;
      marks[object] |= BELOW;
      bytes += size[object];
      if (site[object] !== wanted || isHolder.size === 0) continue;
      const holder = holderOnPath(evidence, object);
      if (marks[holder] & HOLDER || !isHolder.has(site[holder]) || piles.pileOf[holder] !== pile.number)
        continue;
      marks[holder] |= HOLDER;
      holders++;
    }
    return { bytes, holders };
  }
}
