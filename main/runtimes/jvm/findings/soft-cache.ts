// What only soft references keep is given back before memory runs out, so it is no leak.
import type { Claim } from '../../../../shared/contract/heap-claims.ts';
import { formatBytes, plural } from '../../../../shared/text/format.ts';
import { below, causeOf, type PileView } from '../../../analysis/findings/heap/causes.ts';
import { heaviest } from '../../../analysis/findings/heap/makeup.ts';
import type { Site } from '../../../models/heap.ts';

/** The entries of a map outlast their soft values, and can leak by themselves. */
const MIN_SOFT_SHARE = 0.9;

/** Older `.stillframe` files have only the name. */
const isSoftReference = ({ isSoft, fullName }: Site): boolean =>
  isSoft ?? fullName === 'java.lang.ref.SoftReference';

/** A subclass can have fields of its own, which are strong. */
function keepsMostSoftly({ evidence, piles: { tree } }: PileView, reference: number): boolean {
  const referents = evidence.weakTargetsOf(reference).filter((target) => tree.parent[target] === reference);
  return referents.some((referent) => tree.weight[referent] >= tree.weight[reference] * MIN_SOFT_SHARE);
}

/** A path follows a referent only where there is no other way. */
function findSoft(view: PileView): Claim<'captured'> | null {
  const part = heaviest(view.makeup.bySite.filter(({ site }) => isSoftReference(site)));
  if (!part || !keepsMostSoftly(view, part.example)) return null;
  const { bytes } = below(view, part);
  const isSoft = bytes - part.bytes >= view.pile.bytes * MIN_SOFT_SHARE;
  return isSoft ? { claim: 'captured', site: part.sites[0], count: part.count, bytes } : null;
}

export const SOFT_CACHE = causeOf(
  'captured',
  'structure',
  findSoft,
  ({ evidence }, { site, count, bytes }) =>
    isSoftReference(evidence.sites[site])
      ? {
          kind: 'waste',
          rule: 'soft-cache',
          text: `${plural(count, 'soft reference keeps', 'soft references keep')} ${formatBytes(bytes)} of that. The JVM clears soft references before it runs out of memory.`,
          remedy:
            'This need not be a leak. If the heap stays too full, use a cache with a maximum size, or lower `-XX:SoftRefLRUPolicyMSPerMB`.',
          facts: [],
          line: null,
        }
      : null,
);
