// The flame graph that an export holds.
import type { FlameBox, FlameSlice, TraceQueries, TreeRef, WeightUnit } from '../../../shared/contract.ts';
import { unpackBoxes } from '../../../shared/flame/packed-boxes.ts';
import { graphChoices, graphTitle, isComparison } from '../../../shared/flame/graph-title.ts';
import { InputError } from '../../../shared/input/problems.ts';
import { mainProfile } from '../../../shared/text/profiles.ts';
import { mapTexts } from '../sharing/private-names.ts';
import type { ExportJob } from './job.ts';

export interface Heading {
  title: string;
  /** Its transforms and filters, a phrase each. */
  choices: string[];
  unit: WeightUnit;
}

export interface Graph extends Heading {
  /** The root first, and parents before their children. */
  boxes: FlameBox[];
}

/** Those that a trace has, the most telling first. */
export function treesOf(queries: TraceQueries): TreeRef[] {
  const { hasSamples, hasHeap, isNative, threadCount } = queries.info();
  const trees: (TreeRef | false)[] = [
    hasHeap && !isNative && { kind: 'retained', bottomUp: false },
    hasSamples && { kind: 'samples', bottomUp: false, profile: mainProfile(queries.profiles()).profile },
    threadCount > 0 && { kind: 'stacks', bottomUp: false, filter: {} },
    hasHeap && isNative && { kind: 'retained', bottomUp: false },
  ];
  return trees.filter((tree) => tree !== false);
}

export function chosenTree({ redacted, order: { tree } }: ExportJob): TreeRef {
  if (tree?.kind === 'stacks' && tree.filter.text)
    return {
      ...tree,
      filter: { state: tree.filter.state, only: redacted.threadsMatching(tree.filter.text) },
    };
  const chosen = tree ? mapTexts(tree, redacted.names().name) : treesOf(redacted.queries).at(0);
  if (
    chosen &&
    tree &&
    'transforms' in tree &&
    tree.transforms?.length &&
    !redacted.isSameGraph(tree, chosen)
  )
    throw new InputError(
      'one of its transforms names a function in a way that cannot leave. Remove that, or add values.',
    );
  if (chosen) return chosen;
  throw new InputError(
    'it has no samples, heap or stacks to make a flame graph of. Export it as .stillframe or .csv.',
  );
}

/** For the formats that are read by other profilers, which have one weight for each stack. */
export function plainTree(job: ExportJob): TreeRef {
  const tree = chosenTree(job);
  if (isComparison(tree))
    throw new InputError('this format cannot hold a comparison. Save it as an SVG or a web page.');
  if (job.redacted.queries.followPath({ tree, path: [] })[0].total > 0) return tree;
  throw new InputError('the flame graph is empty, so the file would have nothing to open.');
}

export function headingOf(queries: TraceQueries, tree: TreeRef): Heading {
  const profiles = queries.profiles();
  const unit = 'profile' in tree ? profiles[tree.profile].unit : tree.kind === 'stacks' ? 'count' : 'bytes';
  return { title: graphTitle(tree, profiles), choices: graphChoices(tree), unit };
}

interface Extent {
  focus?: number;
  minShare?: number;
  lastRow?: number;
}

/** From edge to edge. */
export function wholeSlice(
  queries: TraceQueries,
  tree: TreeRef,
  { focus = 0, minShare = 0, lastRow = Infinity }: Extent,
): FlameSlice {
  return queries.flameSlice({ tree, focus, from: 0, to: 1, minShare, firstRow: 0, lastRow });
}

export function graphOf(queries: TraceQueries, tree: TreeRef, extent: Extent = {}): Graph {
  return { ...headingOf(queries, tree), boxes: unpackBoxes(wholeSlice(queries, tree, extent)) };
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
