// Merges weighted stacks by function.
import { IntList } from '../models/columns.ts';
import { PairIndex } from '../models/interning.ts';
import { NO_STACK, type Stacks } from '../models/stacks.ts';
import { WeightedTree } from './weighted-tree.ts';

export interface StackWeights {
  /** By stack: the weight of the samples that have it whole, and of those that have it cut short. */
  whole: Float64Array;
  cut: Float64Array;
  /** Of samples without a stack. */
  none: number;
}

/** Keys that no function has. */
const [ROOT_KEY, CUT_KEY] = [-1, -2];

/** Gives each node the frame that brings most weight to it. */
class CallTreeBuilder {
  private readonly nodes = new PairIndex();
  private readonly items = new IntList();
  private readonly heaviest: number[] = [];
  readonly self: number[] = [];

  child(parent: number, key: number, item: number, weight: number): number {
    const node = this.nodes.intern(parent, key);
    if (node === this.items.length) {
      this.items.push(item);
      this.heaviest.push(weight);
      this.self.push(0);
    } else if (weight > this.heaviest[node]) {
      this.items.values[node] = item;
      this.heaviest[node] = weight;
    }
    return node;
  }

  build(): WeightedTree {
    return new WeightedTree(this.nodes.firsts.toColumn(), this.items.toColumn(), new Float64Array(this.self));
  }
}

/**
 * Cut stacks hang from a node of their own, so that their last frame does not pass for a thread's first.
 * Items are frames, and then one for the root and one for that node.
 */
export function callTree(
  { parent, frame, repeat }: Stacks,
  frameFunction: Int32Array,
  { whole, cut, none }: StackWeights,
): WeightedTree {
  const builder = new CallTreeBuilder();
  const nodeOf = new Int32Array(parent.length);
  const addBelow = (top: number, self: Float64Array): void => {
    const total = self.slice();
    for (let entry = parent.length - 1; entry >= 0; entry--)
      if (parent[entry] !== NO_STACK) total[parent[entry]] += total[entry];
    for (let entry = 0; entry < parent.length; entry++) {
      if (total[entry] === 0) continue;
      let node = parent[entry] === NO_STACK ? top : nodeOf[parent[entry]];
      for (let count = 0; count < repeat[entry]; count++)
        node = builder.child(node, frameFunction[frame[entry]], frame[entry], total[entry]);
      nodeOf[entry] = node;
      builder.self[node] += self[entry];
    }
  };
  const root = builder.child(-1, ROOT_KEY, frameFunction.length, 0);
  builder.self[root] = none;
  addBelow(root, whole);
  if (cut.some((weight) => weight !== 0))
    addBelow(builder.child(root, CUT_KEY, frameFunction.length + 1, 0), cut);
  return builder.build();
}

export interface FunctionWeights {
  /** These three go by function. */
  self: Float64Array;
  total: Float64Array;
  /** The frame that has most self weight or, failing that, most in all; -1 for a function without samples. */
  frame: Int32Array;
}

/** A function that calls itself, directly or not, counts once for each sample. */
export function functionWeights(
  { parent, frame }: Stacks,
  frameFunction: Int32Array,
  { whole, cut }: StackWeights,
): FunctionWeights {
  const count = frameFunction.reduce((most, number) => Math.max(most, number + 1), 0);
  const [self, total] = [new Float64Array(count), new Float64Array(count)];
  const [frameSelf, frameTotal] = [0, 1].map(() => new Float64Array(frameFunction.length));
  const below = new Float64Array(parent.length);
  // Children lists, for a walk in depth that knows which functions are open above it.
  const firstChild = new Int32Array(parent.length + 1).fill(NO_STACK);
  const nextSibling = new Int32Array(parent.length);
  for (let entry = parent.length - 1; entry >= 0; entry--) {
    const own = whole[entry] + cut[entry];
    if ((below[entry] += own) === 0) continue;
    self[frameFunction[frame[entry]]] += own;
    frameSelf[frame[entry]] += own;
    frameTotal[frame[entry]] += below[entry];
    if (parent[entry] !== NO_STACK) below[parent[entry]] += below[entry];
    nextSibling[entry] = firstChild[parent[entry] + 1];
    firstChild[parent[entry] + 1] = entry;
  }

  const open = new Int32Array(count);
  for (let entry = firstChild[0]; entry !== NO_STACK;) {
    if (open[frameFunction[frame[entry]]]++ === 0) total[frameFunction[frame[entry]]] += below[entry];
    let next = firstChild[entry + 1];
    for (; next === NO_STACK && entry !== NO_STACK; entry = parent[entry]) {
      open[frameFunction[frame[entry]]]--;
      next = nextSibling[entry];
    }
    entry = next;
  }

  const heaviest = new Int32Array(count).fill(-1);
  frameFunction.forEach((number, candidate) => {
    const best = heaviest[number];
    if (frameTotal[candidate] === 0) return;
    if (best < 0 || (frameSelf[candidate] - frameSelf[best] || frameTotal[candidate] - frameTotal[best]) > 0)
      heaviest[number] = candidate;
  });
  return { self, total, frame: heaviest };
}
