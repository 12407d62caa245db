import type {
  FunctionRow,
  LineWeight,
  Profile,
  SampleFilter,
  SampleQueries,
  TopQuery,
} from '../../../../shared/contract.ts';
import { lazy } from '../../../../shared/util/lazy.ts';
import { NOWHERE } from '../../../analysis/calls/call-tree.ts';
import { keyWeights } from '../../../analysis/calls/key-weights.ts';
import { prunedKeyWeights } from '../../../analysis/calls/pruned.ts';
import { shapeOf, type Shape, totalsOf } from '../../../analysis/weighted-tree.ts';
import { IntList } from '../../../models/columns.ts';
import { Interner } from '../../../models/interning.ts';
import { memoize } from '../../../models/memoize.ts';
import type { TraceData } from '../../trace-data.ts';
import type { Calls, CallsCache } from '../../derived/call-trees.ts';
import { pageOf } from '../common.ts';
import { functionRow, sortedFunctions } from './function-rows.ts';
import { weightsByNode } from '../../derived/sample-weights.ts';
import { stackColumns } from '../threads/threads.ts';

/** Transforms only choose the samples here: a line keeps its weight wherever its function is merged. */
function lineWeights(
  data: TraceData,
  calls: Calls,
  shape: Shape,
  filter: SampleFilter,
  file: string,
): LineWeight[] {
  const { profile, threads, transforms = [] } = filter;
  const { nodeOfSample, target } = calls.frameTree;
  const self = weightsByNode(
    data,
    calls.samplesOf({ side: 0, profile, threads }),
    filter,
    nodeOfSample,
    target.length,
  );
  const kept = calls.shapeOf(transforms).target;
  if (kept) for (let node = 0; node < self.length; node++) if (kept[target[node]] === NOWHERE) self[node] = 0;

  const lines = new Interner<number, number>();
  const ofItem = Int32Array.from(calls.items.names, ({ location }) => {
    const line = location?.file === file ? location.line : 0;
    return lines.intern(line, () => line);
  });
  const weights = keyWeights(
    shape,
    { ofItem, count: lines.values.length },
    self,
    totalsOf(shape.parent, self),
  );
  return lines.values
    .map((line, key) => ({ line, self: weights.self[key], total: weights.total[key] }))
    .filter(({ line, total }) => line > 0 && total !== 0)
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

export function sampleQueries(data: TraceData, cache: CallsCache): SampleQueries {
  const calls = cache.own;
  const functions = memoize(2, (filter: SampleFilter) => {
    const pruned = calls().prunedOf(filter);
    if (pruned) return prunedKeyWeights(pruned);
    const { self, total } = calls().treeOf(filter);
    return keyWeights(calls().shapeOf(filter.transforms ?? []).shape, calls().items.keys, self, total);
  });
  const sorted = memoize(2, ({ sort, text, ...filter }: Omit<TopQuery, 'offset' | 'limit'>) => {
    const weights = functions(filter);
    return sortedFunctions(calls(), (key) => weights.total[key] !== 0, weights, { sort, text });
  });
  const frameShape = lazy(() => shapeOf(calls().frameTree.parent, calls().frameTree.item));
  const linesOf = memoize(4, ({ file, ...filter }: SampleFilter & { file: string }) =>
    lineWeights(data, calls(), frameShape(), filter, file),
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
    profiles: cache.profiles,
    top({ offset, limit, sort, text, ...filter }) {
      const weights = functions(filter);
      const toRow = (key: number): FunctionRow => functionRow(calls(), key, weights);
      return pageOf(sorted({ sort, text, ...filter }), { offset, limit }, toRow);
    },
    sampleWeight: (filter) => (calls().prunedOf(filter)?.tree ?? calls().treeOf(filter)).total[0],
    lineWeights: linesOf,
    activity: ({ profile, threads, width }) =>
      activity(data, calls().samplesOf({ side: 0, profile, threads }), cache.profiles()[profile], width),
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
