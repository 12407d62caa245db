// Verifies each claim of a finding on a profile, one sample at a time. It is told what each function is.
import { expect } from 'vitest';
import type { Finding, Frame, TraceQueries } from '../../../../shared/contract.ts';
import { formatShare } from '../../../../shared/text/format.ts';
import { sum } from '../graphs.ts';

export type Role = 'own' | 'library' | 'unknown' | 'idle' | 'collector' | 'lock';

interface Seen {
  /** Outermost first. */
  calls: Frame[];
  weight: number;
  isCut: boolean;
}

const functionOf = (frame?: Frame) => frame && `${frame.fullName} ${frame.module}`;
const lineOf = (frame?: Frame) => frame && `${functionOf(frame)} ${frame.location?.line}`;
const weightOf = (samples: Seen[]) => sum(samples.map(({ weight }) => weight));

export function samplesOf(trace: TraceQueries, profile: number): Seen[] {
  const { rows } = trace.samples({ offset: 0, limit: Infinity });
  return rows
    .filter((row) => row.profile === profile)
    .map(({ stack, weight, end }) => {
      const { frame, repeat } = trace.stackColumns(stack);
      const calls = [...frame].flatMap((own, at): Frame[] => Array(repeat[at]).fill(trace.frame(own)));
      return { calls: calls.reverse(), weight, isCut: end !== 'complete' && end !== 'not-recorded' };
    });
}

export function checkSampleFinding(trace: TraceQueries, finding: Finding, roleOf: (frame: Frame) => Role) {
  const [basis, lead, ...details] = finding.sampleClaims!;
  if (basis.claim !== 'busy' || !('weight' in lead)) throw new Error('It does not start with what it is of.');
  const all = samplesOf(trace, basis.profile);
  const busy = all.filter(({ calls }) => calls.length === 0 || roleOf(calls.at(-1)!) !== 'idle');
  expect([basis.busy, basis.idle]).toEqual([weightOf(busy), weightOf(all) - weightOf(busy)]);

  /** The places of the program's frames inside the last unnamed one. */
  const owners = ({ calls }: Seen) => {
    const unnamed = calls.findLastIndex((frame) => roleOf(frame) === 'unknown');
    return [...calls.keys()].filter((at) => at > unnamed && roleOf(calls[at]) === 'own');
  };
  const ownerOf = (sample: Seen) => sample.calls[owners(sample).at(-1)!];
  const inside = (sample: Seen) => sample.calls.slice(owners(sample).at(-1)! + 1);
  const calleeOf = (sample: Seen) =>
    inside(sample).find((frame) => !frame.inlined || roleOf(frame) === 'lock');
  const activityOf = ({ calls }: Seen) =>
    ['collector', 'lock'].find((role) => calls.some((frame) => roleOf(frame) === role));

  const cut = busy.filter(({ isCut }) => isCut);
  expect([basis.cut, basis.cutUnowned]).toEqual([
    weightOf(cut),
    weightOf(cut.filter((sample) => !ownerOf(sample))),
  ]);

  const subject = 'frame' in lead ? functionOf(trace.frame(lead.frame)) : undefined;
  const counted = busy.filter((sample) => {
    if (lead.claim === 'spent-on') return activityOf(sample) === lead.activity;
    if (lead.claim === 'owns') return functionOf(ownerOf(sample)) === subject;
    if (lead.claim === 'runs') return functionOf(sample.calls.at(-1)) === subject;
    return sample.calls.some((frame) => functionOf(frame) === subject);
  });
  expect(lead.weight).toBe(weightOf(counted));
  expect(finding.title.startsWith(`${formatShare(weightOf(counted), weightOf(busy))} of `)).toBe(true);
  if ('frame' in lead) expect(finding.title).toContain(trace.frame(lead.frame).name);
  if (lead.claim === 'owns') {
    const own = counted.filter((sample) => !calleeOf(sample));
    expect([lead.self, lead.inlined]).toEqual([
      weightOf(own),
      weightOf(own.filter((sample) => inside(sample).length > 0)),
    ]);
  }

  for (const detail of details) {
    const fits = (sample: Seen) => {
      if (detail.claim === 'at-line') return lineOf(ownerOf(sample)) === lineOf(trace.frame(detail.frame));
      if (detail.claim === 'through')
        return inside(sample).some((frame) => functionOf(frame) === functionOf(trace.frame(detail.frame)));
      if (detail.claim !== 'reached-by') throw new Error(`${detail.claim} is no detail.`);
      const own = owners(sample).map((at) => functionOf(sample.calls[at]));
      const way = own.filter((name, at) => name !== own[at - 1]).slice(-detail.frames.length);
      return String(way) === String(detail.frames.map((frame) => functionOf(trace.frame(frame))));
    };
    expect(detail).toMatchObject({ weight: weightOf(counted.filter(fits)) });
  }
}
