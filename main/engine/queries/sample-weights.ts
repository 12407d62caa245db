// Reads the samples that a filter chooses.
import type { SampleFilter } from '../../../shared/contract.ts';
import { firstIndexes, IntList, newSums } from '../../models/columns.ts';
import type { ProfileRecord } from '../../models/samples.ts';
import type { TraceData } from '../trace-data.ts';

export type SampleChoice = Pick<SampleFilter, 'profile' | 'threads'>;

export function profileRecord(data: TraceData, profile: number): ProfileRecord {
  if (!(profile in data.rows('profiles'))) throw new RangeError(`This trace has no profile ${profile}.`);
  return data.rows('profiles')[profile];
}

/** In time order. */
export function chosenSamples(data: TraceData, { profile, threads }: SampleChoice): Int32Array {
  profileRecord(data, profile);
  if (!threads && data.rows('profiles').length === 1) return firstIndexes(data.column('sampleWeight').length);
  const [profileOf, threadOf] = [data.column('sampleProfile'), data.column('sampleThread')];
  const isWanted = new Uint8Array(data.rows('sampledThreads').length);
  for (const thread of threads ?? []) isWanted[thread] = 1;
  const chosen = new IntList(profileOf.length);
  for (let sample = 0; sample < profileOf.length; sample++)
    if (profileOf[sample] === profile && (!threads || isWanted[threadOf[sample]])) chosen.push(sample);
  return chosen.toColumn();
}

/** Adds up, by node, the weight that some samples of a profile have within a range. */
export function weightsByNode(
  data: TraceData,
  samples: Int32Array,
  { profile, range }: SampleFilter,
  nodeOfSample: Int32Array,
  nodeCount: number,
): Float64Array {
  const { hasTimes, unit } = profileRecord(data, profile);
  const weight = data.column('sampleWeight');
  const sums = newSums(nodeCount);
  if (!range || !hasTimes) {
    for (let at = 0; at < samples.length; at++) sums[nodeOfSample[samples[at]]] += weight[samples[at]];
    return sums;
  }
  const time = data.column('sampleTime');
  const { start, end } = range;
  const lasts = unit === 'nanoseconds';
  for (let at = 0; at < samples.length && time[samples[at]] <= end; at++) {
    const sample = samples[at];
    const before = start - time[sample];
    const inside = lasts
      ? Math.min(weight[sample], end - time[sample]) - Math.max(before, 0)
      : weight[sample];
    if (lasts ? inside > 0 : before <= 0) sums[nodeOfSample[sample]] += inside;
  }
  return sums;
}
