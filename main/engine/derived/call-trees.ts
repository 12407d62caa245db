// The call tree of all samples is built once. A filter only recomputes its weights, and each
// transform reshapes the result of the one before.
import type {
  FrameChoice,
  ProfileComparison,
  Profile,
  SampleFilter,
  Transform,
  TreeItem,
} from '../../../shared/contract.ts';
import { lazy } from '../../../shared/util/lazy.ts';
import { named } from '../../../shared/text/names.ts';
import { baselineScale, counterpart } from '../../../shared/text/profiles.ts';
import { InputError } from '../../../shared/input/problems.ts';
import {
  keepHeaviestItems,
  type Keys,
  mergeFrames,
  moved,
  NOWHERE,
  type Reshaped,
  reweighed,
} from '../../analysis/calls/call-tree.ts';
import { type Activity, FrameRoles, type Origin } from '../../analysis/calls/frame-roles.ts';
import { FrameTreeBuilder } from '../../analysis/calls/frame-tree.ts';
import { CallItems } from '../../analysis/calls/functions.ts';
import { withoutHidden } from '../../analysis/calls/hidden-frames.ts';
import { type Pruned, pruned } from '../../analysis/calls/pruned.ts';
import { transformed } from '../../analysis/calls/transforms.ts';
import { type Shape, totalsOf, WeightedTree } from '../../analysis/weighted-tree.ts';
import { bucketed, gathered, newFloatColumn } from '../../models/columns.ts';
import { memoize } from '../../models/memoize.ts';
import { RUNTIME_RULES } from '../../runtimes/runtimes.ts';
import type { TraceData } from '../trace-data.ts';
import { profilesOf } from './profiles.ts';
import { chosenSamples, type SampleChoice, weighSamples, weightsByNode } from './sample-weights.ts';

/** Enough to undo a few transforms, and to show a function's callers and callees, without building anything again. */
const CACHED_SHAPES = 6;

/** Pruning costs far more for each node than weighing does, so it pays only for a sliver of the tree. */
const MAX_PRUNED_SHARE = 1 / 64;

export interface CallShape {
  shape: Shape;
  /** By node of the untransformed tree: the one that takes its weight. Null in that tree itself. */
  target: Int32Array | null;
}

/** What the trees of some sides share, whichever frames they hide. */
interface Sides {
  data: TraceData[];
  items: CallItems;
  roles: FrameRoles[];
}

/** By ending. A profile without call graphs is flat, and says so once: it would gain nothing from a node for cut stacks. */
export const cutEndings = (data: TraceData): boolean[] =>
  data.rows('sampleEndings').map(({ end }) => end !== 'complete' && end !== 'not-recorded');

const rolesOf = (data: TraceData): FrameRoles =>
  new FrameRoles(
    data.rows('frames'),
    data.column('frameFunction'),
    RUNTIME_RULES.flatMap(({ frames }) => frames ?? []),
  );

/** A side's stacks, less the frames that are hidden. `standIn` is the frame for a stack that has no other. */
function shownStacks(
  data: TraceData,
  roles: FrameRoles,
  { foldsInlined, hidesLibrary }: FrameChoice,
  standIn: number,
) {
  const [stacks, sampleStack, frames] = [data.stacks(), data.column('sampleStack'), data.rows('frames')];
  if (!foldsInlined && !hidesLibrary) return { stacks, sampleStack };
  const isLibrary = (frame: number): boolean => hidesLibrary === true && roles.originOf(frame) === 'library';
  return withoutHidden(stacks, sampleStack, {
    isHidden: Uint8Array.from(frames, ({ inlined }, frame) =>
      Number((foldsInlined && inlined) || isLibrary(frame)),
    ),
    isTelling: Uint8Array.from(frames, (_, frame) =>
      Number(!isLibrary(frame) || roles.activityOf(frame) !== null),
    ),
    standIn,
  });
}

/** One call tree over several sides: side 0 is the trace, and side 1 is its baseline, if any. */
export class Calls {
  readonly items: CallItems;
  /** Of side 0, before frames are merged by function. `target` leads to the untransformed tree. */
  readonly frameTree: { parent: Int32Array; item: Int32Array; nodeOfSample: Int32Array; target: Int32Array };
  /** By side, then by sample: its node in the untransformed tree. */
  readonly nodeOfSample: Int32Array[];
  /** By key: the item with the most self weight, with ties broken by total weight. */
  readonly heaviestItem: Int32Array;
  private readonly sides: TraceData[];
  private readonly roles: FrameRoles[];
  private readonly whole: Shape;

  constructor({ data: sides, items, roles }: Sides, choice: FrameChoice) {
    this.sides = sides;
    this.items = items;
    this.roles = roles;
    const frameCount = sides[0].rows('frames').length;
    const builder = new FrameTreeBuilder(
      this.items.rootItem,
      this.items.cutItem,
      sides[0].stacks().parent.length,
    );
    const frameNodes = sides.map((data, side) =>
      builder.add({
        ...shownStacks(data, roles[side], choice, items.libraryItem - side * frameCount),
        sampleEnding: data.column('sampleEnding'),
        isCut: cutEndings(data),
        firstItem: side * frameCount,
      }),
    );
    const [parent, item] = [builder.parent.toColumn(), builder.item.toColumn()];
    const { keys } = this.items;
    // Most profiles have one frame for each function, and so none to merge or to choose among.
    const sharesKeys = keys.count < keys.ofItem.length;
    const mayRepeat =
      sharesKeys || builder.hasRuns || sides.length > 1 || choice.foldsInlined || choice.hidesLibrary;
    const merged = mergeFrames(parent, item, keys, mayRepeat === true);
    const weights = lazy(() => {
      const self = sharesByNode(sides[0], frameNodes[0], parent.length);
      return [self, totalsOf(parent, self)];
    });
    if (sharesKeys) keepHeaviestItems(merged, item, weights()[1]);
    this.whole = merged.shape;
    this.frameTree = { parent, item, nodeOfSample: frameNodes[0], target: merged.target };
    this.nodeOfSample =
      merged.movers?.length === 0 ? frameNodes : frameNodes.map((nodes) => gathered(merged.target, nodes));
    this.heaviestItem = heaviestItems(
      keys,
      lazy(() => weights().map((weight) => moved(weight, item, keys.ofItem.length))),
    );
  }

  private readonly samplesByThread = memoize(Infinity, (side: number) =>
    bucketed(this.sides[side].column('sampleThread'), this.sides[side].rows('sampledThreads').length),
  );

  readonly samplesOf = memoize(2, ({ side, ...choice }: SampleChoice & { side: number }) =>
    chosenSamples(this.sides[side], choice, () => this.samplesByThread(side)),
  );

  /** Null without any transform. */
  private readonly reshaped: (transforms: Transform[]) => Reshaped | null = memoize(
    CACHED_SHAPES,
    (transforms: Transform[]) => {
      const last = transforms.at(-1);
      if (!last) return null;
      return transformed(
        this.whole,
        this.reshaped(transforms.slice(0, -1)),
        this.items.stepOf(last),
        this.items.keys,
      );
    },
  );

  private readonly wholeWeights = memoize(2, ({ side, ...filter }: SampleFilter & { side: number }) => {
    const samples = this.samplesOf({ side, profile: filter.profile, threads: filter.threads });
    return weightsByNode(
      this.sides[side],
      samples,
      filter,
      this.nodeOfSample[side],
      this.whole.parent.length,
    );
  });

  private readonly trees = memoize(
    3,
    (filter: SampleFilter) =>
      new WeightedTree(this.shapeOf(filter.transforms ?? []).shape, this.weightsOf(filter), true),
  );

  shapeOf(transforms: Transform[]): CallShape {
    return this.reshaped(transforms) ?? { shape: this.whole, target: null };
  }

  /** By node of the transformed tree. They may be shared, and must not be changed. */
  weightsOf({ profile, threads, range = null, transforms = [] }: SampleFilter, side = 0): Float64Array {
    const weights = this.wholeWeights({ side, profile, threads, range });
    const reshaped = this.reshaped(transforms);
    return reshaped ? reweighed(weights, reshaped) : weights;
  }

  treeOf({ profile, threads, range = null, transforms = [] }: SampleFilter): WeightedTree {
    return this.trees({ profile, threads, range, transforms });
  }

  /** A renumbered subtree of `treeOf`, if the chosen threads touch very little of it. Otherwise null. */
  prunedOf(filter: SampleFilter): Pruned | null {
    const { profile, threads, transforms = [] } = filter;
    if (!threads) return null;
    const { shape, target } = this.shapeOf(transforms);
    const maxNodes = shape.parent.length * MAX_PRUNED_SHARE;
    const samples = this.samplesOf({ side: 0, profile, threads });
    if (samples.length > maxNodes) return null;
    const weights = new Map<number, number>();
    weighSamples(this.sides[0], samples, filter, (sample, weight) => {
      const whole = this.nodeOfSample[0][sample];
      const node = target ? target[whole] : whole;
      if (node !== NOWHERE) weights.set(node, (weights.get(node) ?? 0) + weight);
    });
    return pruned(shape, this.items.keys, weights, maxNodes);
  }

  /** Whether `hidesLibrary` would change anything. */
  hasLibrary(): boolean {
    return this.items.names.some((_, item) => this.roleOf(item)?.origin === 'library');
  }

  /** Null for an item that is no frame. */
  roleOf(item: number): { origin: Origin; activity: Activity | null } | null {
    if (item >= this.items.rootItem) return null;
    const frameCount = this.sides[0].rows('frames').length;
    const [roles, frame] = item < frameCount ? [this.roles[0], item] : [this.roles[1], item - frameCount];
    return { origin: roles.originOf(frame), activity: roles.activityOf(frame) };
  }

  /** The result is cached, and must not be changed. */
  readonly itemAt = memoize(Infinity, (item: number): TreeItem => {
    const { names, ids, keys } = this.items;
    const subject =
      item < this.sides[0].rows('frames').length ? ({ kind: 'frame', frame: item } as const) : null;
    return Object.assign(named(names[item]), { id: ids[keys.ofItem[item]], subject });
  });
}

/** Each sample counts by its share of its profile, since profiles have different units. */
function sharesByNode(data: TraceData, nodeOfSample: Int32Array, nodeCount: number): Float64Array {
  const [profile, weight] = [data.column('sampleProfile'), data.column('sampleWeight')];
  const totals = moved(weight, profile, data.rows('profiles').length);
  const shares = newFloatColumn(nodeCount);
  for (let sample = 0; sample < weight.length; sample++)
    if (totals[profile[sample]] > 0) shares[nodeOfSample[sample]] += weight[sample] / totals[profile[sample]];
  return shares;
}

/** `weights` gives each item's self weight and total weight. */
function heaviestItems(keys: Keys, weights: () => Float64Array[]): Int32Array {
  const isHeavier = (item: number, other: number): boolean => {
    const [self, total] = weights();
    return (self[item] - self[other] || total[item] - total[other]) > 0;
  };
  const heaviest = new Int32Array(keys.count).fill(-1);
  keys.ofItem.forEach((key, item) => {
    if (heaviest[key] < 0 || isHeavier(item, heaviest[key])) heaviest[key] = item;
  });
  return heaviest;
}

/** Two profiles on one tree: each node's self weight in each. */
export interface ComparedCalls {
  calls: Calls;
  shape: Shape;
  before: Float64Array;
  after: Float64Array;
  /** The baseline's profile, then the trace's. */
  profiles: Profile[];
  /** What the earlier weights were multiplied by. */
  scale: number;
}

/** Scaling leaves rounding errors, which must not show as changes. */
export function changeBetween(before: number, after: number): { before: number; after: number } {
  return { before: Math.abs(after - before) < after * 1e-12 ? after : before, after };
}

type CallsOf = (choice: FrameChoice) => Calls;

/** Enough to switch back and forth. */
const CACHED_CHOICES = 2;

function callsOver(data: TraceData[], roles: () => FrameRoles[]): CallsOf {
  const sides = lazy(() => ({
    data,
    roles: roles(),
    items: new CallItems(
      data.map((own) => ({ frames: own.rows('frames'), frameFunction: own.column('frameFunction') })),
    ),
  }));
  const build = memoize(CACHED_CHOICES, (choice: FrameChoice) => new Calls(sides(), choice));
  return ({ foldsInlined = false, hidesLibrary = false }) => build({ foldsInlined, hidesLibrary });
}

export class CallsCache {
  readonly own: CallsOf;
  readonly roles = lazy(() => rolesOf(this.data));
  readonly profiles = lazy(() => profilesOf(this.data));
  private readonly data: TraceData;
  private readonly baselineOf: () => TraceData | null;
  private readonly baselines = new WeakMap<TraceData, { profiles: Profile[]; calls: CallsOf }>();

  constructor(data: TraceData, baselineOf: () => TraceData | null) {
    this.data = data;
    this.baselineOf = baselineOf;
    this.own = callsOver([data], () => [this.roles()]);
  }

  baseline(): { profiles: Profile[]; calls: CallsOf } | null {
    const baseline = this.baselineOf();
    if (!baseline) return null;
    const known = this.baselines.get(baseline) ?? {
      profiles: profilesOf(baseline),
      calls: callsOver([this.data, baseline], () => [this.roles(), rolesOf(baseline)]),
    };
    this.baselines.set(baseline, known);
    return known;
  }

  compared({ profile, transforms = [], normalised, ...choice }: ProfileComparison): ComparedCalls {
    const [baseline, later] = [this.baseline(), this.profiles().at(profile)];
    const earlier = baseline && later && counterpart(later, baseline.profiles);
    if (!earlier) throw new InputError('Both files must have samples to be compared as profiles.');
    const calls = baseline.calls(choice);
    const scale = baselineScale(earlier, later, normalised);
    const before = calls.weightsOf({ profile: earlier.profile, transforms }, 1).slice();
    for (let node = 0; node < before.length; node++) before[node] *= scale;
    return {
      calls,
      shape: calls.shapeOf(transforms).shape,
      profiles: [earlier, later],
      scale,
      before,
      after: calls.weightsOf({ profile, transforms }),
    };
  }
}
