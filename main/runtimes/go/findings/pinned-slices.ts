// Byte slices and substrings that show little of the arrays that they keep alive.
import type { Finding } from '../../../../shared/contract.ts';
import { formatBytes, plural } from '../../../../shared/text/format.ts';
import { fact, type HeapEvidence, shareOf, siteOf, standsOut } from '../../../analysis/findings/evidence.ts';
import {
  type GroupOf,
  placeNear,
  rounded,
  type Sampled,
  sampleOf,
  sumOf,
} from '../../../analysis/findings/heap/sampling.ts';
import { isMostlyUnused } from '../values/slack.ts';

const MIN_SHARE = 0.05;

interface Pinned extends Sampled {
  bytes: number;
  usedBytes: number;
}

function pinnedArrays(evidence: HeapEvidence): Pinned[] {
  const isArray = Uint8Array.from(evidence.sites, ({ fullName, category }) =>
    Number(category === 'bytes' && (fullName === '[]uint8' || fullName === 'string')),
  );
  return sampleOf(evidence, isArray, MIN_SHARE).flatMap(({ object, weight }) => {
    // An array that has only empty slices is spare room, and its extent is all of it.
    const [used] = evidence.contents()?.wholeValues?.open(evidence.addressOf(object), object)?.pieces ?? [];
    const bytes = evidence.size()[object];
    const isPinned = typeof used === 'object' && 'bytes' in used && isMostlyUnused(used.bytes, bytes);
    return isPinned ? { object, weight, bytes, usedBytes: used.bytes } : [];
  });
}

function report(evidence: HeapEvidence, arrays: Pinned[]): Finding[] {
  const total = (amount: (array: Pinned) => number): number =>
    sumOf(arrays, (array) => amount(array) * array.weight);
  const [held, used] = [total(({ bytes }) => bytes), total(({ usedBytes }) => usedBytes)];
  if (!standsOut(held - used, evidence, MIN_SHARE)) return [];
  const isEstimate = arrays.some(({ weight }) => weight !== 1);
  const about = isEstimate ? 'about ' : '';
  const worst = arrays.reduce((most, array) => (array.bytes > most.bytes ? array : most));
  const [site, subject] = [siteOf(evidence, worst.object), { kind: 'object', object: worst.object } as const];
  const [views, clone] =
    site.fullName === 'string' ? ['substrings', 'strings.Clone'] : ['slices', 'bytes.Clone'];
  const count = plural(
    rounded(
      total(() => 1),
      isEstimate,
    ),
    'buffer',
  );
  return [
    {
      kind: 'waste',
      rule: 'pinned-slices',
      title: `Small ${views} keep ${about}${shareOf(held, evidence)} alive.`,
      text: `The ${views} that were found use only ${about}${formatBytes(Math.round(used))} of ${formatBytes(Math.round(held))} in ${about}${count}. Each keeps its whole buffer alive.`,
      evidence: [
        fact(`One uses ${formatBytes(worst.usedBytes)} of ${formatBytes(worst.bytes)}`, site, subject),
      ],
      remedy: `Copy the part that is to be kept, with \`${clone}\`, or allocate no more than it needs.`,
      bytes: Math.round(held - used),
      ...placeNear(evidence, worst.object),
      subject,
      deadlock: null,
    },
  ];
}

export function findPinnedSlices(evidence: HeapEvidence, groupOf: GroupOf): Finding[] {
  if (!evidence.threads.some(({ kind }) => kind === 'goroutine')) return [];
  const groups = Map.groupBy(pinnedArrays(evidence), ({ object }) => groupOf(object));
  return [...groups.values()].flatMap((arrays) => report(evidence, arrays));
}
