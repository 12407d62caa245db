// How much a recording with times needs before something in it is a finding.
import { expect, test } from 'vitest';
import { FrameRoles } from '../../../../main/analysis/calls/frame-roles.ts';
import { judgeSamples } from '../../../../main/analysis/findings/samples/sample-findings.ts';
import { ProfileBuilder, profileFrame } from '../../../../main/formats/common/profile/builder.ts';
import { NO_STACK } from '../../../../main/models/stacks.ts';
import { NATIVE_SAMPLES } from '../../../../shared/text/profiles.ts';
import { sum } from '../graphs.ts';

type Sample = [name: string, weight: number];

const times = (count: number, name: string, weight: number): Sample[] => Array(count).fill([name, weight]);

/** The samples are spread over ten seconds, unless `timeOf` says otherwise. */
function verdictOf(name: string, unit, taken: Sample[], timeOf = (at: number) => (at * 10e9) / taken.length) {
  const builder = new ProfileBuilder();
  taken.forEach(([own, weight], at) => {
    const frame = builder.frame(own, () => profileFrame(own));
    builder.samples.add(0, 0, timeOf(at), weight, builder.call(NO_STACK, frame), 0);
  });
  const { frames, stacks, samples } = builder.build();
  const total = sum(taken.map(([, weight]) => weight));
  const duration = samples.sampleTime.at(-1);
  const profiles = [
    { profile: 0, name, unit, total, samples: taken.length, duration, span: null, threads: [], cuts: [] },
  ];
  const roles = new FrameRoles(frames, samples.frameFunction, []);
  const evidence = { ...samples, frames, stacks, roles, profiles, isCut: [false], threadLabels: [null] };
  const { findings, quiet } = judgeSamples(evidence, samples.sampleTime, false);
  return findings.at(0)?.title ?? quiet;
}

const allocating = (taken: Sample[]) => verdictOf('Allocated bytes', 'bytes', taken);
const waiting = (taken: Sample[], timeOf?) =>
  verdictOf('Time waiting for locks', 'nanoseconds', taken, timeOf);

test('one heavy sample of memory is no finding, even beside light ones of its function', () => {
  const rest = times(100, 'rest', 1e6);
  expect(allocating([...times(20, 'grow', 45e6), ...rest])).toMatch(/^90% .*grow/);
  expect(allocating([['grow', 900e6], ...rest])).toContain('a few heavy samples');
  expect(allocating([['grow', 900e6], ...times(50, 'grow', 100), ...rest])).toContain('a few heavy samples');
});

test('allocation and waiting are measured against the length of the recording', () => {
  expect(allocating(times(100, 'grow', 0.3e6))).toContain('too little');
  expect(allocating(times(100, 'grow', 3e6))).toMatch(/^100%/);
  expect(waiting(times(20, 'post', 70e6))).toContain('too little');
  expect(waiting(times(20, 'post', 700e6))).toMatch(/^100%/);
});

test('the hour between two joined recordings does not count as recorded', () => {
  expect(waiting(times(20, 'post', 700e6), (at) => at * 0.5e9 + (at < 10 ? 0 : 3600e9))).toMatch(/^100%/);
});

test('a thread that idles in a native method is not blamed', () => {
  expect(verdictOf(NATIVE_SAMPLES, 'count', times(200, 'EPoll.wait', 1))).toContain('not judged');
});
