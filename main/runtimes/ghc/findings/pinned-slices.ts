import type { Finding } from '../../../../shared/contract.ts';
import { formatBytes, plural } from '../../../../shared/text/format.ts';
import { code } from '../../../../shared/text/names.ts';
import { fact, type HeapEvidence, shareOf, siteOf, standsOut } from '../../../analysis/findings/evidence.ts';
import { madeAt } from '../../../analysis/findings/heap/holder-words.ts';
import {
  type GroupOf,
  placeNear,
  rounded,
  type Sampled,
  sampleOf,
  sitesWithRole,
  sumOf,
} from '../../../analysis/findings/heap/sampling.ts';
import { IntList } from '../../../models/columns.ts';
import { referrersTo } from '../../../models/referrers.ts';
import type { Contents, Extent } from '../../../models/contents.ts';

const MIN_SHARE = 0.05;
const MIN_BUFFER_BYTES = 256;
/** A buffer is wasted if its slices show no more of it than this. */
const MAX_USED_SHARE = 0.25;
/** Read of all sampled buffers together. */
const MAX_SLICES_READ = 4000;

/** A buffer that only a few small slices keep alive. */
interface Pinned extends Sampled {
  slice: number;
  sliceCount: number;
  bytes: number;
  usedBytes: number;
  isEstimate: boolean;
}

/** Empty if anything else holds the buffer, since that may use all of it. */
function slicesOf(evidence: HeapEvidence, isSlice: Uint8Array, buffer: number): Int32Array {
  const site = evidence.site();
  const referrers = (object: number): Int32Array => referrersTo(evidence.referrers(), object);
  const slices = new IntList();
  for (const direct of referrers(buffer)) {
    for (const holder of evidence.sites[site[direct]].plumbing ? referrers(direct) : [direct]) {
      // A buffer from malloc is also known to the finalizer that will free it.
      if (evidence.sites[site[holder]].name === 'C_FINALIZER_LIST') continue;
      if (isSlice[site[holder]] === 0) return new Int32Array(0);
      slices.push(holder);
    }
  }
  return slices.toColumn();
}

/** Bytes that several extents share count once. */
function coveredBytes(extents: Extent[]): number {
  let [covered, end] = [0, 0];
  for (const { start, bytes } of extents.toSorted((a, b) => a.start - b.start)) {
    covered += Math.max(0, start + bytes - Math.max(start, end));
    end = Math.max(end, start + bytes);
  }
  return covered;
}

function pinnedBuffers(evidence: HeapEvidence, contents: Contents): Pinned[] {
  const isSlice = sitesWithRole(evidence, contents, 'slice');
  if (!isSlice.includes(1)) return [];
  const isBuffer = sitesWithRole(evidence, contents, 'buffer').map(
    (own, site) => own | Number(evidence.sites[site].area === 'malloc'),
  );
  const sample = sampleOf(evidence, isBuffer, MIN_SHARE).filter(
    ({ object }) => evidence.size()[object] >= MIN_BUFFER_BYTES,
  );
  return sample.flatMap(({ object, weight }) => {
    const bytes = evidence.size()[object];
    const slices = slicesOf(evidence, isSlice, object);
    if (slices.length === 0) return [];
    const length = Math.min(slices.length, Math.ceil(MAX_SLICES_READ / sample.length));
    const extents = Array.from({ length }, (_, index) => {
      const slice = slices[Math.floor((index * slices.length) / length)];
      return contents.extent?.(evidence.addressOf(slice)) ?? { start: 0, bytes };
    });
    const usedBytes = (coveredBytes(extents) * slices.length) / length;
    if (usedBytes > bytes * MAX_USED_SHARE) return [];
    const isEstimate = weight !== 1 || length < slices.length;
    return [{ object, weight, slice: slices[0], sliceCount: slices.length, bytes, usedBytes, isEstimate }];
  });
}

function report(evidence: HeapEvidence, buffers: Pinned[]): Finding[] {
  const total = (amount: (buffer: Pinned) => number): number =>
    sumOf(buffers, (buffer) => amount(buffer) * buffer.weight);
  const [held, used] = [total(({ bytes }) => bytes), total(({ usedBytes }) => usedBytes)];
  if (!standsOut(held - used, evidence, MIN_SHARE)) return [];
  const isEstimate = buffers.some((buffer) => buffer.isEstimate);
  const about = isEstimate ? 'about ' : '';
  const counted = (amount: (buffer: Pinned) => number, noun: string): string =>
    about + plural(rounded(total(amount), isEstimate), noun);
  const worst = buffers.reduce((most, buffer) => (buffer.bytes > most.bytes ? buffer : most));
  const place = siteOf(evidence, worst.slice);
  const { name, location } = place;
  const subject = { kind: 'object', object: worst.slice } as const;
  return [
    {
      kind: 'waste',
      rule: 'pinned-slices',
      title: `Small slices keep ${about}${shareOf(held, evidence)} alive.`,
      text: `Only ${about}${formatBytes(used)} of ${formatBytes(held)} in ${counted(() => 1, 'buffer')} is in use, by ${counted(({ sliceCount }) => sliceCount, `${code(name)} slice`)}${madeAt(evidence, location)}. A slice keeps the whole buffer that it was cut from.`,
      evidence: [
        fact('One of the slices', place, subject),
        fact(`Its buffer, of ${formatBytes(worst.bytes)}`, null, { kind: 'object', object: worst.object }),
      ],
      remedy:
        'Copy a slice that is to be kept, and evaluate the copy: `Data.ByteString.copy`, `Data.Text.copy` or `toShort`.',
      bytes: Math.round(held - used),
      ...placeNear(evidence, worst.slice),
      subject,
      deadlock: null,
    },
  ];
}

/** One finding for each group and place whose slices keep much larger buffers alive. */
export function findPinnedSlices(evidence: HeapEvidence, groupOf: GroupOf): Finding[] {
  const contents = evidence.contents();
  if (!contents) return [];
  const placeOf = ({ slice }: Pinned): string => {
    const { mergeKey, location } = siteOf(evidence, slice);
    return [mergeKey, location?.file, location?.line].join();
  };
  return [...Map.groupBy(pinnedBuffers(evidence, contents), ({ slice }) => groupOf(slice)).values()]
    .flatMap((group) => [...Map.groupBy(group, placeOf).values()])
    .flatMap((buffers) => report(evidence, buffers));
}
