import { plural } from '../../../shared/text/format.ts';
import type { ByteSource } from '../../io/input-file.ts';
import type { Scanner } from '../../io/json-scanner.ts';
import { FloatList } from '../../models/columns.ts';
import { WHOLE } from '../../models/samples.ts';
import type { ProfileBuilder } from '../common/profile/builder.ts';
import { fieldsOf, numberOf, scanDocument } from '../common/profile/json.ts';
import { TimedSamples } from '../common/profile/time-order.ts';
import { MICROSECOND } from '../common/profile/units.ts';
import { V8Nodes } from './nodes.ts';

export const CPU_PROFILE = 'CPU samples';

interface V8Profile {
  nodes: V8Nodes;
  /** The id of each sample's node. */
  samples: FloatList;
  /** Microseconds from any origin. */
  times: FloatList;
  startTime: number;
  endTime: number;
  /** The layout with a `head` gives those two in seconds. */
  isNested: boolean;
}

function readKey(scanner: Scanner, key: unknown, profile: V8Profile): void {
  const { nodes, samples, times } = profile;
  let time = 0;
  if (key === 'nodes') scanner.elements((node) => nodes.add(fieldsOf(node)));
  else if (key === 'head') {
    profile.isNested = true;
    nodes.addNested(scanner);
  } else if (key === 'samples') scanner.elements((id) => samples.push(numberOf(id)));
  else if (key === 'timeDeltas') scanner.elements((delta) => times.push((time += numberOf(delta, 0))));
  else if (key === 'timestamps') scanner.elements((stamp) => times.push((time = numberOf(stamp, time))));
  else if (key === 'startTime' || key === 'endTime') profile[key] = numberOf(scanner.smallValue());
  else scanner.skipValue();
}

function readProfile(file: ByteSource, builder: ProfileBuilder): V8Profile {
  const [nodes, samples, times] = [new V8Nodes(builder), new FloatList(), new FloatList()];
  const profile = { nodes, samples, times, startTime: NaN, endTime: NaN, isNested: false };
  const warning = scanDocument(file, (scanner) => {
    for (const key of scanner.keys()) {
      // The inspector's whole answer is often saved in place of its `profile`.
      if (key !== 'profile') readKey(scanner, key, profile);
      else for (const inner of scanner.keys()) readKey(scanner, inner, profile);
    }
  });
  if (warning) builder.warn(warning);
  builder.warnOfNegatives(nodes.negatives);
  return profile;
}

function addNodeWeights(builder: ProfileBuilder, nodes: V8Nodes, profile: number, scale: number): void {
  const thread = builder.thread('1', 'JavaScript');
  nodes.weighed.toColumn().forEach((node, index) => {
    builder.samples.add(
      profile,
      thread,
      0,
      nodes.weight.values[index] * scale,
      nodes.tree.stackOf(node),
      WHOLE,
    );
  });
}

/** Without samples' times, each hit stands for an equal part of the recording, if its length is known. */
function addHits(builder: ProfileBuilder, { nodes, startTime, endTime, isNested }: V8Profile): void {
  const hits = nodes.weight.toColumn().reduce((sum, count) => sum + count, 0);
  const duration = (endTime - startTime) * (isNested ? 1e9 : MICROSECOND);
  const profile = builder.profile(CPU_PROFILE, duration > 0 ? 'nanoseconds' : 'count', false);
  builder.profiles.values[profile].samples = hits;
  addNodeWeights(builder, nodes, profile, duration > 0 ? Math.round(duration / hits) : 1);
}

export function readCpuProfile(file: ByteSource, builder: ProfileBuilder): void {
  const profile = readProfile(file, builder);
  const { nodes, samples, times } = profile;
  const count = Math.min(samples.length, times.length);
  if (count === 0) return addHits(builder, profile);
  if (count < samples.length)
    builder.warn(`${plural(samples.length - count, 'sample')} without a time had to be left out.`);
  const timed = new TimedSamples();
  for (let sample = 0; sample < count; sample++) {
    const time = Math.round((times.values[sample] - times.values[0]) * MICROSECOND);
    timed.add(time, nodes.sampleStack(samples.values[sample]));
  }
  timed.addTo(builder, builder.profile(CPU_PROFILE, 'nanoseconds', true), builder.thread('1', 'JavaScript'));
}

export function readHeapProfile(file: ByteSource, builder: ProfileBuilder): void {
  const { nodes, samples } = readProfile(file, builder);
  const profile = builder.profile('Sampled allocations', 'bytes', false);
  builder.profiles.values[profile].samples = samples.length || null;
  addNodeWeights(builder, nodes, profile, 1);
}
