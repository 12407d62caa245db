// Holders whose weight is mostly in memory that GHC's heap profiles do not show.
import type { Area } from '../../../../shared/contract.ts';
import type { Claim } from '../../../../shared/contract/heap-claims.ts';
import { fact, objectAt } from '../../../analysis/findings/evidence.ts';
import { type Cause, causeOf, MOST, type PileView } from '../../../analysis/findings/heap/causes.ts';
import { lineOf } from '../../../analysis/findings/heap/finding-lines.ts';
import { madeAt, madeHere, nameOf } from '../../../analysis/findings/heap/holder-words.ts';
import { isProgramSite, partIn } from '../../../analysis/findings/heap/makeup.ts';
import { holderOnPath } from '../../../analysis/findings/heap/path-tree.ts';

const isMostlyIn = (area: Area, { makeup, pile }: PileView): boolean =>
  partIn(makeup, area).bytes >= pile.bytes * MOST;

function findPinning(view: PileView): Claim<'pinning'> | null {
  if (!isMostlyIn('pinned', view)) return null;
  const { evidence, piles, pile } = view;
  const site = evidence.site();
  const isBlock = evidence.sites.map(({ area }) => area === 'pinned');
  const [counts, examples] = [new Int32Array(isBlock.length), new Int32Array(isBlock.length)];
  for (const object of piles.members(pile)) {
    if (!isBlock[site[object]]) continue;
    const owner = holderOnPath(evidence, piles.tree.parent[object]);
    counts[site[owner]]++;
    examples[site[owner]] = owner;
  }
  const most = counts.reduce((best, count, index) => (count > counts[best] ? index : best), 0);
  return { claim: 'pinning', site: most, example: examples[most] };
}

export const PINNED_FRAGMENTATION = causeOf(
  'pinning',
  'contents',
  findPinning,
  ({ evidence }, { site, example }) => {
    const owner = evidence.sites[site];
    return {
      rule: 'pinned-fragmentation',
      text: `A small pinned array cannot be moved, so it keeps its whole 4 kB block alive. The commonest owner of these arrays is ${nameOf(owner)}${madeAt(evidence, owner.location)}.`,
      remedy:
        'Keep small, long-lived values unpinned: as `ShortByteString` (`toShort`) or `Text`, and not as `ByteString`. `Data.ByteString.copy` does not help, since its result is pinned too.',
      facts: [fact('The owner of one of the arrays', owner, objectAt(example))],
      line: isProgramSite(owner)
        ? lineOf(owner, `the owner of the pinned arrays is ${madeHere(evidence)}`)
        : null,
    };
  },
);

/** It makes no claim of its own, since every finding says how much of it is from malloc. */
export const FOREIGN_BUFFERS: Cause = {
  strength: 'contents',
  find: () => [],
  explain({ evidence, charged, entries }, claims) {
    const isMost = claims.some(
      (one) => one.claim === 'outside' && one.area === 'malloc' && one.bytes >= charged.bytes * MOST,
    );
    if (!isMost || evidence.sites[entries.sites[0]].area || charged.held[0].holder.by === 'thread')
      return null;
    return {
      rule: 'foreign-buffers',
      text: 'GHC’s heap profiles and its `-M` limit do not count those.',
      remedy: `${evidence.traits.wording.accumulation} Bound a cache by the bytes of its buffers, and not by its size in GHC’s heap.`,
      facts: [],
      line: null,
    };
  },
};
