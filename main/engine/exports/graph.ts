// The flame graph that an export holds.
import type { FlameBox, FlameSlice, TraceQueries, TreeRef, WeightUnit } from '../../../shared/contract.ts';
import { unpackBoxes } from '../../../shared/flame-slice.ts';
import { InputError } from '../../../shared/problems.ts';
import { mainProfile } from '../../../shared/profiles.ts';
import { mapTexts } from '../sharing/redacted-file.ts';
import type { ExportJob } from './job.ts';

export interface Graph {
  /** `Retained memory`, `cpu-clock`. */
  title: string;
  unit: WeightUnit;
  /** The root first, and parents before their children. */
  boxes: FlameBox[];
}

/** Those that a trace has, the most telling first. */
export function treesOf(queries: TraceQueries): TreeRef[] {
  const { hasSamples, hasHeap, threadCount } = queries.info();
  const trees: (TreeRef | false)[] = [
    hasHeap && { kind: 'retained', bottomUp: false },
    hasSamples && { kind: 'samples', bottomUp: false, profile: mainProfile(queries.profiles()).profile },
    threadCount > 0 && { kind: 'stacks', bottomUp: false, filter: {} },
  ];
  return trees.filter((tree) => tree !== false);
}

export function chosenTree({ outgoing, order }: ExportJob): TreeRef {
  const tree = order.tree ? mapTexts(order.tree, outgoing.names().name) : treesOf(outgoing.queries).at(0);
  if (tree) return tree;
  throw new InputError(
    'it has no samples, heap or stacks to make a flame graph of. Export it as .stillframe or .csv.',
  );
}

export function headingOf(queries: TraceQueries, tree: TreeRef): Omit<Graph, 'boxes'> {
  if (tree.kind === 'stacks') return { title: 'Threads', unit: 'count' };
  if (tree.kind !== 'samples') return { title: 'Retained memory', unit: 'bytes' };
  const { name, unit } = queries.profiles()[tree.profile];
  return { title: name, unit };
}

/** From the root, and from edge to edge. */
export function wholeSlice(
  queries: TraceQueries,
  tree: TreeRef,
  minShare: number,
  lastRow: number,
): FlameSlice {
  return queries.flameSlice({ tree, focus: 0, from: 0, to: 1, minShare, firstRow: 0, lastRow });
}

export function graphOf(queries: TraceQueries, tree: TreeRef, minShare = 0, lastRow = Infinity): Graph {
  return { ...headingOf(queries, tree), boxes: unpackBoxes(wholeSlice(queries, tree, minShare, lastRow)) };
}

/** Each box with weight of its own, as the boxes from below the root down to it. The root stands alone. */
export function* weightedStacks({ boxes }: Graph): Generator<{ stack: FlameBox[]; weight: number }> {
  const byNode = new Map(boxes.map((box) => [box.node, box]));
  for (const box of boxes) {
    if (box.self === 0) continue;
    const stack = [box];
    for (
      let step = byNode.get(box.parent ?? -1);
      step && step !== boxes[0];
      step = byNode.get(step.parent ?? -1)
    )
      stack.push(step);
    yield { stack: stack.reverse(), weight: box.self };
  }
}
