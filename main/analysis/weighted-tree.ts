import { type Buckets, bucketed, IntList } from '../models/columns.ts';
import { PairIndex } from '../models/interning.ts';

/** What a flame graph shows. Node 0 is the root, and parents come before their children. */
export class WeightedTree {
  readonly parent: Int32Array;
  /** What each node stands for; its owner knows the meaning. */
  readonly item: Int32Array;
  readonly self: Float64Array;
  readonly total: Float64Array;
  readonly depth: Int32Array;
  private readonly children: Buckets;
  private readonly isSorted: Uint8Array;

  constructor(parent: Int32Array, item: Int32Array, self: Float64Array) {
    this.parent = parent;
    this.item = item;
    this.self = self;
    this.total = self.slice();
    this.depth = new Int32Array(parent.length);
    for (let node = parent.length - 1; node > 0; node--) this.total[parent[node]] += this.total[node];
    for (let node = 1; node < parent.length; node++) this.depth[node] = this.depth[parent[node]] + 1;
    this.children = bucketed(parent, parent.length);
    this.isSorted = new Uint8Array(parent.length);
  }

  childCount(node: number): number {
    return this.children.first[node + 1] - this.children.first[node];
  }

  /** Heaviest first. */
  childrenOf(node: number): Int32Array {
    const children = this.children.members.subarray(this.children.first[node], this.children.first[node + 1]);
    if (!this.isSorted[node]) children.sort((a, b) => this.total[b] - this.total[a] || a - b);
    this.isSorted[node] = 1;
    return children;
  }

  /** From the root down to the node. */
  trail(node: number): number[] {
    const trail: number[] = [];
    for (let step = node; step >= 0; step = this.parent[step]) trail.push(step);
    return trail.reverse();
  }

  /** The boxes to draw under `focus`, each with the weight to its left. */
  layout(focus: number, minShare: number, maxDepth: number): { node: number; start: number }[] {
    const boxes = [{ node: focus, start: 0 }];
    for (const box of boxes) {
      if (this.depth[box.node] - this.depth[focus] >= maxDepth) break;
      let { start } = box;
      for (const node of this.childrenOf(box.node)) {
        if (this.total[node] < this.total[focus] * minShare) break;
        boxes.push({ node, start });
        start += this.total[node];
      }
    }
    return boxes;
  }

  /** The nodes whose item matches, heaviest first, and the weight under any of them. */
  search(matches: (item: number) => boolean): { nodes: number[]; total: number } {
    const isCovered = new Uint8Array(this.parent.length);
    const nodes: number[] = [];
    let total = 0;
    for (let node = 1; node < this.parent.length; node++) {
      isCovered[node] = isCovered[this.parent[node]];
      if (!matches(this.item[node])) continue;
      nodes.push(node);
      if (!isCovered[node]) total += this.total[node];
      isCovered[node] = 1;
    }
    return { nodes: nodes.sort((a, b) => this.total[b] - this.total[a]), total };
  }
}

/** Merges paths into a tree. Nodes with one parent and one key become one, which keeps the first item. */
export class TreeBuilder {
  private readonly nodes = new PairIndex();
  private readonly items = new IntList();
  private readonly self: number[] = [];

  constructor(rootItem: number) {
    this.child(-1, -1, rootItem);
  }

  child(parent: number, key: number, item: number): number {
    const node = this.nodes.intern(parent, key);
    if (node === this.items.length) {
      this.items.push(item);
      this.self.push(0);
    }
    return node;
  }

  addWeight(node: number, weight: number): void {
    this.self[node] += weight;
  }

  build(): WeightedTree {
    return new WeightedTree(
      this.nodes.firsts.toColumn(),
      this.items.toColumn(),
      Float64Array.from(this.self),
    );
  }
}

/**
 * Turns a tree upside down: each node's own weight is followed from that node, the origin, towards the
 * root. `visit` sees each step of that and its new node. Where steps merge, the heaviest origin's item stays.
 */
export function bottomUp(
  tree: WeightedTree,
  keyOf: (item: number) => number,
  visit: (node: number, origin: number, step: number) => void,
): WeightedTree {
  const { self, parent, item } = tree;
  const builder = new TreeBuilder(item[0]);
  const origins = Int32Array.from(self.keys()).filter((origin) => self[origin] > 0);
  for (const origin of origins.sort((a, b) => self[b] - self[a])) {
    let node = 0;
    for (let step = origin; step > 0; step = parent[step]) {
      node = builder.child(node, keyOf(item[step]), item[step]);
      visit(node, origin, step);
    }
    builder.addWeight(node, self[origin]);
  }
  return builder.build();
}
