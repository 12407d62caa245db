// Reads the samples that a filter chooses.
import type { SampleFilter } from '../../../shared/contract.ts';
import { type Buckets, firstIndexes, IntList, newFloatColumn } from '../../models/columns.ts';
import type { ProfileRecord } from '../../models/samples.ts';
import type { TraceData } from '../trace-data.ts';

export type SampleChoice = Pick<SampleFilter, 'profile' | 'threads'>;

export function profileRecord(data: TraceData, profile: number): ProfileRecord {
  if (!(profile in data.rows('profiles'))) throw new RangeError(`This trace has no profile ${profile}.`);
  return data.rows('profiles')[profile];
}

/** In time order. `byThread` has all samples. */
export function chosenSamples(
  data: TraceData,
  { profile, threads }: SampleChoice,
  byThread: () => Buckets,
): Int32Array {
  profileRecord(data, profile);
  if (!threads && data.rows('profiles').length === 1) return firstIndexes(data.column('sampleWeight').length);
  const [profileOf, threadOf] = [data.column('sampleProfile'), data.column('sampleThread')];
  if (threads?.length === 1) {
    const { first, members } = byThread();
    const [start = 0, end = start] = first.subarray(threads[0]);
    return members.subarray(start, end).filter((sample) => profileOf[sample] === profile);
  }
  const isWanted = new Uint8Array(data.rows('sampledThreads').length);
  for (const thread of threads ?? []) isWanted[thread] = 1;
  const chosen = new IntList(profileOf.length);
  for (let sample = 0; sample < profileOf.length; sample++)
    if (profileOf[sample] === profile && (!threads || isWanted[threadOf[sample]])) chosen.push(sample);
  return chosen.toColumn();
}

/** Gives each of some samples of a profile the weight that it has within a range, if any. */
export function weighSamples(
  data: TraceData,
  samples: Int32Array,
  { profile, range }: SampleFilter,
  add: (sample: number, weight: number) => void,
): void {
  const { hasTimes, unit } = profileRecord(data, profile);
  const weight = data.column('sampleWeight');
  if (!range || !hasTimes) return samples.forEach((sample) => add(sample, weight[sample]));
  const time = data.column('sampleTime');
  const { start, end } = range;
  const lasts = unit === 'nanoseconds';
  for (let at = 0; at < samples.length && time[samples[at]] <= end; at++) {
    const sample = samples[at];
    const before = start - time[sample];
    const inside = lasts
      ? Math.min(weight[sample], end - time[sample]) - Math.max(before, 0)
      : weight[sample];
    if (lasts ? inside > 0 : before <= 0) add(sample, inside);
  }
}

/** The same, added up by node. */
export function weightsByNode(
  data: TraceData,
  samples: Int32Array,
  filter: SampleFilter,
  nodeOfSample: Int32Array,
  nodeCount: number,
): Float64Array {
  const weight = data.column('sampleWeight');
  const sums = newFloatColumn(nodeCount);
  if (filter.range) weighSamples(data, samples, filter, (sample, own) => (sums[nodeOfSample[sample]] += own));
  else for (let at = 0; at < samples.length; at++) sums[nodeOfSample[samples[at]]] += weight[samples[at]];
  return sums;
}
