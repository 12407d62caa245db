// What the inspector says of one function.
import type { FunctionQueries, FunctionQuery, SampleFilter } from '../../../../shared/contract.ts';
import { lineOf, type SourceLocation } from '../../../../shared/source/location.ts';
import { isAtDefinition } from '../../../analysis/calls/counterparts.ts';
import { neighbourWeights } from '../../../analysis/calls/neighbours.ts';
import type { KeyWeights } from '../../../analysis/calls/key-weights.ts';
import { largest } from '../../../analysis/largest.ts';
import { firstIndexes } from '../../../models/columns.ts';
import type { Snapshot } from '../../../models/snapshot.ts';
import type { FrameRecord } from '../../../models/stacks.ts';
import type { CallsCache } from '../../derived/call-trees.ts';
import type { TraceData } from '../../trace-data.ts';
import { frameWeights, inlinedWeight } from './frame-weights.ts';
import { functionRow } from './function-rows.ts';

export function functionQueries(
  data: TraceData,
  cache: CallsCache,
  functions: (filter: SampleFilter) => KeyWeights,
  instructionAt: NonNullable<Snapshot['instructionAt']>,
): FunctionQueries {
  /** The weights of a function's frames, added up by a part of each. */
  function weightsBy({ frame, ...filter }: FunctionQuery, partOf: (frame: FrameRecord) => string | null) {
    const [frames, functionOf] = [data.rows('frames'), data.column('frameFunction')];
    return frameWeights(data, cache.own(filter), filter, (other) =>
      functionOf[other] === functionOf[frame] ? partOf(frames[other]) : null,
    ).map((weights) => ({ ...weights, record: frames[weights.frame] }));
  }

  return {
    functionDetails({ limit, ...query }) {
      const { frame, ...filter } = query;
      const calls = cache.own(filter);
      const { keys, cutItem } = calls.items;
      const [key, tree, weights] = [keys.ofItem[frame], calls.treeOf(filter), functions(filter)];
      const around = neighbourWeights(tree, keys, key);
      const [callers, callees] = [around.callers, around.callees].map((weight) => {
        const all = firstIndexes(keys.count).filter((own) => weight[own] > 0 && own !== keys.ofItem[cutItem]);
        const rows = Array.from(largest(all, weight, limit), (own) => ({
          ...functionRow(calls, own, weights),
          weight: weight[own],
        }));
        return { total: all.length, rows };
      });
      const lines = weightsBy(query, ({ location }) =>
        location && !isAtDefinition({ location }) ? `${location.line} ${location.file}` : null,
      )
        .flatMap(({ record: { location }, self, total }) =>
          location ? [{ location: wholeLineOf(location), self, total }] : [],
        )
        .sort((a, b) => b.total - a.total || b.self - a.self);
      const {
        id,
        self = 0,
        total = 0,
      }: { id: string; self?: number; total?: number } = functionRow(calls, key, weights);
      return {
        id,
        self,
        total,
        inlined: inlinedWeight(data, calls, filter, key),
        whole: tree.total[0],
        callers,
        callees,
        lines: { total: lines.length, rows: lines.slice(0, limit) },
      };
    },
    hotInstructions({ limit, ...query }) {
      // The weight of a hidden library would be on a return address, which is not the call's.
      const sampled = weightsBy({ ...query, hidesLibrary: false }, ({ kind, address }) =>
        kind === 'native' ? address : null,
      )
        .filter(({ self }) => self > 0)
        .sort((a, b) => b.self - a.self);
      const rows = sampled.slice(0, limit).map(({ record: { module, address }, self }) => ({
        address: address ?? '',
        self,
        ...((module === null ? null : instructionAt(module, Number(address))) ?? { place: null, text: null }),
      }));
      return { total: sampled.length, rows };
    },
  };
}

const wholeLineOf = (location: SourceLocation): SourceLocation => lineOf(location, location.line);
