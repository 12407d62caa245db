import type {
  FunctionRow,
  Profile,
  SampleFilter,
  SampleQueries,
  SampleTotals,
  TopQuery,
} from '../../../shared/contract.ts';
import { lazy, remembering } from '../../../shared/lazy.ts';
import { functionWeights, type StackWeights } from '../../analysis/call-tree.ts';
import { IntList } from '../../models/columns.ts';
import { NO_STACK } from '../../models/stacks.ts';
import type { TraceData } from '../trace-data.ts';
import { matcher, named, pageOf } from './common.ts';
import { stackColumns } from './threads.ts';

export function stackWeights(data: TraceData, { profile, threads: wanted }: SampleFilter): StackWeights {
  if (!(profile in data.rows('profiles'))) throw new RangeError(`This trace has no profile ${profile}.`);
  const [profiles, threads] = [data.column('sampleProfile'), data.column('sampleThread')];
  const [stack, ending] = [data.column('sampleStack'), data.column('sampleEnding')];
  const weight = data.column('sampleWeight');
  const { length } = data.column('stackParent');
  const weights = { whole: new Float64Array(length), cut: new Float64Array(length), none: 0 };
  // A profile without call graphs is flat, and says so once: it would gain nothing from a node for cut stacks.
  const byEnding = data
    .rows('sampleEndings')
    .map(({ end }) => (end === 'complete' || end === 'not-recorded' ? weights.whole : weights.cut));
  for (let sample = 0; sample < stack.length; sample++) {
    if (profiles[sample] !== profile || (wanted && !wanted.includes(threads[sample]))) continue;
    if (stack[sample] === NO_STACK) weights.none += weight[sample];
    else byEnding[ending[sample]][stack[sample]] += weight[sample];
  }
  return weights;
}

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

export function profilesOf(data: TraceData): Profile[] {
  return data.rows('profiles').map(({ name, unit, hasTimes, samples }, profile) => {
    const [profiles, time] = [data.column('sampleProfile'), data.column('sampleTime')];
    const threads = totalsBy(data, profile, data.column('sampleThread')).map(([thread, totals]) => ({
      thread,
      ...data.rows('sampledThreads')[thread],
      ...totals,
    }));
    const cuts = totalsBy(data, profile, data.column('sampleEnding')).flatMap(([ending, totals]) => {
      const { end, cutReason } = data.rows('sampleEndings')[ending];
      return cutReason === null ? [] : [{ end, cutReason, ...totals }];
    });
    const isTimed = hasTimes && threads.length > 0;
    return {
      profile,
      name,
      unit,
      samples: samples ?? threads.reduce((sum, own) => sum + own.samples, 0),
      total: threads.reduce((sum, own) => sum + own.total, 0),
      duration: isTimed ? time[profiles.lastIndexOf(profile)] - time[profiles.indexOf(profile)] : null,
      threads,
      cuts,
    };
  });
}

const ORDERS: Record<TopQuery['sort'], (a: FunctionRow, b: FunctionRow) => number> = {
  self: (a, b) => b.self - a.self || b.total - a.total,
  total: (a, b) => b.total - a.total || b.self - a.self,
  name: (a, b) => Number(a.name > b.name) - Number(a.name < b.name),
};

export function sampleQueries(data: TraceData): SampleQueries {
  const functions = remembering(2, (filter: SampleFilter): FunctionRow[] => {
    const weights = stackWeights(data, filter);
    const { self, total, frame } = functionWeights(data.stacks(), data.column('frameFunction'), weights);
    const frames = data.rows('frames');
    return Array.from(frame).flatMap((own, number) =>
      own < 0 ? [] : [{ ...named(frames[own]), frame: own, self: self[number], total: total[number] }],
    );
  });
  const sorted = remembering(2, ({ profile, threads, sort, text = '' }: Omit<TopQuery, 'offset' | 'limit'>) =>
    functions({ profile, threads }).filter(matcher(text)).sort(ORDERS[sort]),
  );
  const samplesOf = remembering(2, (threads: number[] | null): Int32Array => {
    const wanted = new Set(threads);
    const list = new IntList();
    if (data.rows('profiles').length === 0) return list.toColumn();
    data.column('sampleThread').forEach((thread, sample) => {
      if (threads === null || wanted.has(thread)) list.push(sample);
    });
    return list.toColumn();
  });

  return {
    profiles: lazy(() => profilesOf(data)),
    top: ({ profile, threads, sort, text, ...range }) =>
      pageOf(sorted({ profile, threads, sort, text }), range, (row: FunctionRow) => row),
    samples: ({ threads = null, ...range }) =>
      pageOf(samplesOf(threads), range, (sample: number) => {
        const profile = data.cell('sampleProfile', sample);
        return {
          profile,
          thread: data.cell('sampleThread', sample),
          time: data.rows('profiles')[profile].hasTimes ? data.cell('sampleTime', sample) : null,
          weight: data.cell('sampleWeight', sample),
          stack: data.cell('sampleStack', sample),
          ...data.rows('sampleEndings')[data.cell('sampleEnding', sample)],
        };
      }),
    stackColumns: (stack) => stackColumns(data, stack),
  };
}
