import type { Profile, SampleTotals, TimeRange } from '../../../shared/contract.ts';
import type { TraceData } from '../trace-data.ts';

/** The totals of one profile for each value of a column, heaviest first. */
function totalsBy(data: TraceData, profile: number, column: Int32Array): [number, SampleTotals][] {
  const [profiles, weight] = [data.column('sampleProfile'), data.column('sampleWeight')];
  const totals: (SampleTotals | undefined)[] = [];
  for (let sample = 0; sample < column.length; sample++) {
    if (profiles[sample] !== profile) continue;
    const own = (totals[column[sample]] ??= { samples: 0, total: 0 });
    own.samples++;
    own.total += weight[sample];
  }
  return totals
    .flatMap((own, value): [number, SampleTotals][] => (own ? [[value, own]] : []))
    .sort(([, a], [, b]) => b.total - a.total);
}

function spanOf(data: TraceData, profile: number, samplesLast: boolean): TimeRange {
  const [profiles, time] = [data.column('sampleProfile'), data.column('sampleTime')];
  const weight = data.column('sampleWeight');
  const first = profiles.indexOf(profile);
  let end = time[first];
  for (let sample = first; sample < time.length; sample++)
    if (profiles[sample] === profile) end = Math.max(end, time[sample] + (samplesLast ? weight[sample] : 0));
  return { start: time[first], end };
}

export function profilesOf(data: TraceData): Profile[] {
  return data.rows('profiles').map(({ name, unit, hasTimes, samples }, profile) => {
    const profiles = data.column('sampleProfile');
    const timeOf = (sample: number): number => data.column('sampleTime')[sample];
    const threads = totalsBy(data, profile, data.column('sampleThread')).map(([thread, totals]) => {
      const { id, label, process } = data.rows('sampledThreads')[thread];
      return { thread, id, label, process, ...totals };
    });
    const mayBeCut = data.rows('sampleEndings').some(({ cutReason }) => cutReason !== null);
    const cuts = (mayBeCut ? totalsBy(data, profile, data.column('sampleEnding')) : []).flatMap(
      ([ending, totals]) => {
        const { end, cutReason } = data.rows('sampleEndings')[ending];
        return cutReason === null ? [] : [{ end, cutReason, ...totals }];
      },
    );
    const isTimed = hasTimes && threads.length > 0;
    return {
      profile,
      name,
      unit,
      samples: samples ?? threads.reduce((sum, own) => sum + own.samples, 0),
      total: threads.reduce((sum, own) => sum + own.total, 0),
      duration: isTimed ? timeOf(profiles.lastIndexOf(profile)) - timeOf(profiles.indexOf(profile)) : null,
      span: isTimed ? spanOf(data, profile, unit === 'nanoseconds') : null,
      threads,
      cuts,
    };
  });
}
