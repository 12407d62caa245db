import type {
  FunctionQueries,
  FunctionRow,
  LineWeight,
  Profile,
  SampleFilter,
  SampleQueries,
  TopQuery,
} from '../../../../shared/contract.ts';
import { keyWeights } from '../../../analysis/calls/key-weights.ts';
import { prunedKeyWeights } from '../../../analysis/calls/pruned.ts';
import { IntList } from '../../../models/columns.ts';
import { memoize } from '../../../models/memoize.ts';
import type { Snapshot } from '../../../models/snapshot.ts';
import type { TraceData } from '../../trace-data.ts';
import type { Calls, CallsCache } from '../../derived/call-trees.ts';
import { pageOf } from '../common.ts';
import { frameWeights } from './frame-weights.ts';
import { functionQueries } from './function-details.ts';
import { functionRow, sortedFunctions } from './function-rows.ts';
import { stackColumns } from '../threads/threads.ts';

function lineWeights(data: TraceData, calls: Calls, filter: SampleFilter, file: string): LineWeight[] {
  const frames = data.rows('frames');
  const lineAt = (frame: number): number => {
    const { location } = frames[frame];
    return location?.file === file ? location.line : 0;
  };
  return frameWeights(data, calls, filter, (frame) => lineAt(frame) || null)
    .map(({ frame, self, total }) => ({ line: lineAt(frame), self, total }))
    .sort((a, b) => a.line - b.line);
}

function activity(
  data: TraceData,
  samples: Int32Array,
  { span, unit }: Profile,
  width: number,
): Float64Array {
  const sums = new Float64Array(width);
  if (!span) return sums;
  const [time, weight] = [data.column('sampleTime'), data.column('sampleWeight')];
  const step = (span.end - span.start) / width || 1;
  for (const sample of samples) {
    const start = time[sample] - span.start;
    let column = Math.min(width - 1, Math.floor(start / step));
    let left = weight[sample];
    // A sample of time is spread over the time that it lasts.
    for (
      let at = start;
      unit === 'nanoseconds' && column + 1 < width && at + left > (column + 1) * step;
      column++
    ) {
      const part = (column + 1) * step - at;
      sums[column] += part;
      left -= part;
      at += part;
    }
    sums[column] += left;
  }
  return sums;
}

export function sampleQueries(
  data: TraceData,
  cache: CallsCache,
  instructionAt: NonNullable<Snapshot['instructionAt']>,
): SampleQueries & FunctionQueries {
  const calls = cache.own;
  const functions = memoize(2, (filter: SampleFilter) => {
    const pruned = calls(filter).prunedOf(filter);
    if (pruned) return prunedKeyWeights(pruned);
    const { self, total } = calls(filter).treeOf(filter);
    return keyWeights(
      calls(filter).shapeOf(filter.transforms ?? []).shape,
      calls(filter).items.keys,
      self,
      total,
    );
  });
  const sorted = memoize(2, ({ sort, text, ...filter }: Omit<TopQuery, 'offset' | 'limit'>) => {
    const weights = functions(filter);
    return sortedFunctions(calls(filter), (key) => weights.total[key] !== 0, weights, { sort, text });
  });
  const linesOf = memoize(4, ({ file, ...filter }: SampleFilter & { file: string }) =>
    lineWeights(data, calls(filter), filter, file),
  );
  const samplesOf = memoize(2, (threads: number[] | null): Int32Array => {
    const wanted = new Set(threads);
    const list = new IntList();
    if (data.rows('profiles').length === 0) return list.toColumn();
    data.column('sampleThread').forEach((thread, sample) => {
      if (threads === null || wanted.has(thread)) list.push(sample);
    });
    return list.toColumn();
  });

  return {
    ...functionQueries(data, cache, functions, instructionAt),
    profiles: cache.profiles,
    hasInlinedFrames: () => data.rows('frames').some(({ inlined }) => inlined),
    top({ offset, limit, sort, text, ...filter }) {
      const weights = functions(filter);
      const toRow = (key: number): FunctionRow => functionRow(calls(filter), key, weights);
      return pageOf(sorted({ sort, text, ...filter }), { offset, limit }, toRow);
    },
    sampleWeight: (filter) => (calls(filter).prunedOf(filter)?.tree ?? calls(filter).treeOf(filter)).total[0],
    lineWeights: linesOf,
    activity: ({ profile, threads, width, ...choice }) =>
      activity(
        data,
        calls(choice).samplesOf({ side: 0, profile, threads }),
        cache.profiles()[profile],
        width,
      ),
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
