// Shortest paths deal out the entries that several holders share. All of them hold those, so they are one cause.
import type { Claim } from '../../../../shared/contract/heap-claims.ts';
import { ROOT } from '../../../models/heap.ts';
import { type HeapEvidence, siteOf } from '../evidence.ts';
import { heldAbove, referrersOf } from './holders.ts';
import {
  type Census,
  censusOf,
  entriesOf,
  isProgramSite,
  type Makeup,
  makeupOf,
  type Part,
} from './makeup.ts';
import { type Pile, type Piles, whole } from './piles.ts';

const SOLE_SHARE = 0.9;
const SAMPLE_SIZE = 40;

export interface Examined {
  pile: Pile;
  makeup: Makeup;
  entries: Part;
}

function freedAtLeast(evidence: HeapEvidence, piles: Piles, pile: Pile): number {
  // One that lies on the path to another has that one's bytes too.
  const outermost = pile.held.filter(({ object }) => piles.at(piles.tree.parent[object]) !== pile);
  const retained = outermost.reduce((sum, { object }) => sum + evidence.retainedBy(object), 0);
  return piles.exceptions(pile).reduce((rest, object) => rest - piles.tree.weight[object], retained);
}

export const isSole = (evidence: HeapEvidence, piles: Piles, pile: Pile): boolean =>
  freedAtLeast(evidence, piles, pile) >= pile.bytes * SOLE_SHARE;

function sampleOfEntries(evidence: HeapEvidence, piles: Piles, { pile, entries }: Examined): number[] {
  const [site, isEntry] = [evidence.site(), new Uint8Array(evidence.sites.length)];
  for (const index of entries.sites) isEntry[index] = 1;
  const stride = Math.ceil(entries.count / SAMPLE_SIZE);
  const sample: number[] = [];
  const members = piles.members(pile);
  for (let at = 0, passed = 0; at < members.length; at++)
    if (isEntry[site[members[at]]] === 1 && passed++ % stride === 0) sample.push(members[at]);
  return sample;
}

/** The holder, outside the pile, that refers to most of a sample of its entries. */
export function otherHolder(
  evidence: HeapEvidence,
  piles: Piles,
  examined: Examined,
): Claim<'also-held'> | null {
  const sample = sampleOfEntries(evidence, piles, examined);
  const votes = sample.flatMap((object): Claim<'also-held'>[] => {
    const referrer = referrersOf(evidence, object).find(
      (other) => other !== ROOT && piles.at(other) !== examined.pile,
    );
    if (referrer === undefined) return [];
    const { held } = piles.at(referrer);
    const isCollection = held.length === 1 && siteOf(evidence, held[0].object).category === 'collection';
    return [
      {
        claim: 'also-held',
        object,
        referrer,
        from: isCollection ? held[0] : heldAbove(evidence, referrer, piles.isBulk),
      },
    ];
  });
  const byHolder = Map.groupBy(votes, ({ from }) => from.object);
  return byHolder.values().find(({ length }) => length * 2 > sample.length)?.[0] ?? null;
}

function examine(piles: Piles, censuses: Map<Pile, Census>): Examined[] {
  const members = Map.groupBy(censuses, ([pile]) => whole(pile));
  return piles.large().flatMap((pile) => {
    const makeup = makeupOf(
      (members.get(pile) ?? []).map(([, one]) => one),
      pile.bytes,
    );
    const entries = entriesOf(makeup, pile.bytes);
    return entries ? { pile, makeup, entries } : [];
  });
}

/** Another pile with the same entries: one that is as little their sole holder, or that refers to them. */
function twinOf(
  evidence: HeapEvidence,
  piles: Piles,
  examined: Examined[],
  one: Examined,
): Examined | undefined {
  const { site } = one.entries;
  const others = examined.filter(({ pile }) => pile !== one.pile && !pile.joined);
  const alike = others.find(
    ({ pile, entries }) =>
      entries.site === site &&
      isProgramSite(site) &&
      (site.category === 'function' || !isSole(evidence, piles, pile)),
  );
  const also = alike ? null : otherHolder(evidence, piles, one);
  if (!also) return alike;
  return others.find(
    ({ pile, entries }) =>
      pile === piles.at(also.referrer) &&
      (entries.site.mergeKey === site.mergeKey ||
        (pile.held[0] === also.from && pile.bytes < one.pile.bytes)),
  );
}

/** The large piles, once those with the same entries are joined. */
export function examinePiles(evidence: HeapEvidence, piles: Piles): Examined[] {
  const censuses = censusOf(evidence, piles, piles.large());
  const examined = examine(piles, censuses);
  let hasJoined = false;
  // The smallest first, so that each joins the largest of its kind.
  for (const one of examined.toReversed()) {
    if (one.pile.joined || isSole(evidence, piles, one.pile)) continue;
    const other = twinOf(evidence, piles, examined, one);
    if (!other) continue;
    const [larger, smaller] = [one.pile, other.pile].sort((a, b) => b.bytes - a.bytes);
    piles.join(smaller, larger, true);
    hasJoined = true;
  }
  if (!hasJoined) return examined;
  piles.renumber();
  return examine(piles, censuses);
}
