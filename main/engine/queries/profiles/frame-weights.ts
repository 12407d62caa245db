// Weights of parts of functions: their lines, or their instructions.
import type { SampleFilter } from '../../../../shared/contract.ts';
import { NOWHERE } from '../../../analysis/calls/call-tree.ts';
import { NO_KEY, sparseKeyWeights } from '../../../analysis/calls/key-weights.ts';
import { gathered } from '../../../models/columns.ts';
import { Interner } from '../../../models/interning.ts';
import type { Calls } from '../../derived/call-trees.ts';
import { weightsByNode } from '../../derived/sample-weights.ts';
import type { TraceData } from '../../trace-data.ts';

/** By node of the frame tree. Transforms only choose the samples: a line keeps its weight wherever its function is merged. */
function selfWeights(data: TraceData, calls: Calls, filter: SampleFilter): Float64Array {
  const { profile, threads, transforms = [] } = filter;
  const { nodeOfSample, target } = calls.frameTree;
  const samples = calls.samplesOf({ side: 0, profile, threads });
  const self = weightsByNode(data, samples, filter, nodeOfSample, target.length);
  const kept = calls.shapeOf(transforms).target;
  if (kept) for (let node = 0; node < self.length; node++) if (kept[target[node]] === NOWHERE) self[node] = 0;
  return self;
}

/** Of the samples whose innermost frame is of other code that is inlined into a function. */
export function inlinedWeight(data: TraceData, calls: Calls, filter: SampleFilter, key: number): number {
  const frames = data.rows('frames');
  if (filter.foldsInlined || !frames.some(({ inlined }) => inlined)) return 0;
  const [{ parent, item }, self] = [calls.frameTree, selfWeights(data, calls, filter)];
  const isInside = new Uint8Array(parent.length);
  let sum = 0;
  for (let node = 1; node < parent.length; node++) {
    if (calls.items.keys.ofItem[item[node]] === key) isInside[node] = 1;
    else if (isInside[parent[node]] && frames.at(item[node])?.inlined) {
      isInside[node] = 1;
      sum += self[node];
    }
  }
  return sum;
}

/** A row for each part that has weight, with the first of its frames. `partOf` gives null for a frame of none. */
export function frameWeights(
  data: TraceData,
  calls: Calls,
  filter: SampleFilter,
  partOf: (frame: number) => string | number | null,
): { frame: number; self: number; total: number }[] {
  const self = selfWeights(data, calls, filter);
  const parts = new Interner<string | number, number>();
  const ofItem = new Int32Array(calls.items.names.length).fill(NO_KEY);
  for (const frame of data.rows('frames').keys()) {
    const part = partOf(frame);
    if (part !== null) ofItem[frame] = parts.intern(part, () => frame);
  }
  const { parent, item } = calls.frameTree;
  const weights = sparseKeyWeights(parent, gathered(ofItem, item), parts.values.length, self);
  return parts.values
    .map((frame, key) => ({ frame, self: weights.self[key], total: weights.total[key] }))
    .filter(({ total }) => total !== 0);
}
