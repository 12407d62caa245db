// A call tree upside down. Whole, that is as large as the sum of all stacks' depths, so it grows only where it is looked at.
import { IntList } from '../../models/columns.ts';
import type { Tree } from '../tree.ts';
import type { WeightedTree } from '../weighted-tree.ts';
import type { Keys } from './call-tree.ts';

/** An origin is a node of the call tree with weight of its own, and is followed from there towards the root. */
export class CallersTree implements Tree {
  private readonly calls: WeightedTree;
  private readonly keyOf: Int32Array;
  /** Those that pass through one node are neighbours. With each goes the node of the call tree that it comes to next. */
  private readonly origins: Int32Array;
  private readonly next: Int32Array;
  private readonly scratch: Int32Array[];
  /** By key, and zero between splits. */
  private readonly keyCount: Int32Array;
  private readonly keyTotal: Float64Array;

  // These go by node.
  private readonly parent = new IntList();
  private readonly item = new IntList();
  private readonly depth = new IntList();
  private readonly firstOrigin = new IntList();
  private readonly start = new IntList();
  private readonly end = new IntList();
  private readonly total: number[] = [];
  /** Of the nodes that have been looked at. */
  private readonly children = new Map<number, number[]>();

  constructor(calls: WeightedTree, keys: Keys) {
    this.calls = calls;
    this.keyOf = keys.ofItem;
    const origins = new Int32Array(calls.self.length);
    let count = 0;
    for (let node = 0; node < origins.length; node++) if (calls.self[node] !== 0) origins[count++] = node;
    this.origins = origins.subarray(0, count);
    this.next = this.origins.slice();
    this.scratch = [0, 1].map(() => new Int32Array(count));
    this.keyCount = new Int32Array(keys.count);
    this.keyTotal = new Float64Array(keys.count);
    this.addNode(-1, calls.item[0], 0, 0, count, calls.total[0]);
  }

  parentOf(node: number): number {
    return this.parent.values[node];
  }

  /** That of its first origin. */
  itemOf(node: number): number {
    return this.item.values[node];
  }

  totalOf(node: number): number {
    return this.total[node];
  }

  /** The weight of the stacks that end at a node. */
  selfOf(node: number): number {
    const children = this.childrenOf(node);
    const { origins, start, end } = this;
    // The origins that go no further are put after those of the children.
    const ended = children.reduce((last, child) => Math.max(last, end.values[child]), start.values[node]);
    let sum = 0;
    for (let at = ended; at < end.values[node]; at++) sum += this.calls.self[origins[at]];
    return sum;
  }

  /** What a node would weigh if the nodes of the call tree had these weights of their own. */
  sumOf(node: number, weight: Float64Array): number {
    let sum = 0;
    for (let at = this.start.values[node]; at < this.end.values[node]; at++) sum += weight[this.origins[at]];
    return sum;
  }

  childrenOf(node: number): number[] {
    let children = this.children.get(node);
    if (!children) this.children.set(node, (children = this.split(node)));
    return children;
  }

  /** Made of its depth and its first origin. */
  numberOf(node: number): number {
    return this.depth.values[node] * this.calls.parent.length + this.firstOrigin.values[node];
  }

  nodeAt(number: number): number {
    const { parent, item } = this.calls;
    let node: number | undefined = 0;
    for (let step = number % parent.length; this.numberOf(node) !== number; step = parent[step]) {
      const key: number = this.keyOf[item[step]];
      node = this.childrenOf(node).find((child) => this.keyOf[this.itemOf(child)] === key);
      if (node === undefined) throw new RangeError(`This tree has no node ${number}.`);
    }
    return node;
  }

  private addNode(
    parent: number,
    item: number,
    origin: number,
    start: number,
    end: number,
    total: number,
  ): number {
    this.parent.push(parent);
    this.item.push(item);
    this.depth.push(parent < 0 ? 0 : this.depth.values[parent] + 1);
    this.firstOrigin.push(origin);
    this.start.push(start);
    this.end.push(end);
    return this.total.push(total) - 1;
  }

  /** Regroups a node's origins in place by what each comes to next, keeping their order. */
  private split(node: number): number[] {
    const { origins, next, keyOf, keyCount, keyTotal, total } = this;
    const { item } = this.calls;
    const [from, to] = [this.start.values[node], this.end.values[node]];
    let start = from;
    const children = this.tally(from, to).map((at) => {
      const key = keyOf[item[next[at]]];
      const end = start + keyCount[key];
      const child = this.addNode(node, item[next[at]], origins[at], start, end, keyTotal[key]);
      keyCount[key] = start;
      start = end;
      return child;
    });
    this.regroup(from, to, start);
    for (const child of children)
      keyCount[keyOf[this.itemOf(child)]] = keyTotal[keyOf[this.itemOf(child)]] = 0;
    return children.sort((a, b) => total[b] - total[a]);
  }

  /** Counts and weighs some origins by the key that they come to next. Returns where the first of each key is. */
  private tally(from: number, to: number): number[] {
    const { origins, next, keyOf, keyCount, keyTotal } = this;
    const { item, self } = this.calls;
    const firsts: number[] = [];
    for (let at = from; at < to; at++) {
      if (next[at] === 0) continue;
      const key = keyOf[item[next[at]]];
      if (keyCount[key]++ === 0) firsts.push(at);
      keyTotal[key] += self[origins[at]];
    }
    return firsts;
  }

  /** Moves each origin a step on, and to the place that `keyCount` now gives for its key. */
  private regroup(from: number, to: number, firstEnded: number): void {
    const { origins, next, keyOf, keyCount } = this;
    const { item, parent } = this.calls;
    const [oldOrigins, oldNext] = this.scratch;
    oldOrigins.set(origins.subarray(from, to));
    oldNext.set(next.subarray(from, to));
    for (let at = 0, ended = firstEnded; at < to - from; at++) {
      const step = oldNext[at];
      const place = step === 0 ? ended++ : keyCount[keyOf[item[step]]]++;
      origins[place] = oldOrigins[at];
      next[place] = parent[step];
    }
  }
}
