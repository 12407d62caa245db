import { firstIndexes, IntList, newColumn } from '../models/columns.ts';
import { PairIndex } from '../models/interning.ts';
import { largest } from './largest.ts';
import { HeaviestFirst, type Tree } from './tree.ts';

/**
 * A tree without its weights. Node 0 is the root, and parents come before their children.
 * A node that is its own parent has been taken out, and must have no weight.
 */
export interface Shape {
  parent: Int32Array;
  item: Int32Array;
  /** Children are a linked list, which 0 ends. */
  firstChild: Int32Array;
  nextSibling: Int32Array;
}

/** Puts a node first among the children of another. */
export function adopt({ parent, firstChild, nextSibling }: Shape, node: number, child: number): void {
  parent[child] = node;
  nextSibling[child] = firstChild[node];
  firstChild[node] = child;
}

export function shapeOf(parent: Int32Array, item: Int32Array): Shape {
  const shape = { parent, item, firstChild: newColumn(parent.length), nextSibling: newColumn(parent.length) };
  for (let node = parent.length - 1; node > 0; node--)
    if (parent[node] !== node) adopt(shape, parent[node], node);
  return shape;
}

/** By node: its total weight, which is the self weight of its whole subtree. */
export function totalsOf(parent: Int32Array, self: Float64Array): Float64Array {
  const total = self.slice();
  for (let node = parent.length - 1; node > 0; node--) total[parent[node]] += total[node];
  return total;
}

export interface Matches {
  /** The heaviest few, heaviest first. */
  nodes: Int32Array;
  count: number;
  /** Weight under any match, counted once. */
  total: number;
}

/** A tree that is fully built in memory. */
export class WeightedTree implements Tree {
  readonly parent: Int32Array;
  readonly item: Int32Array;
  readonly self: Float64Array;
  readonly total: Float64Array;
  private readonly shape: Shape;
  private readonly hidesEmpty: boolean;
  private readonly sorted = new HeaviestFirst(this, (node, visit) => {
    const { firstChild, nextSibling } = this.shape;
    for (let child = firstChild[node]; child !== 0; child = nextSibling[child])
      if (this.isShown(child)) visit(child);
  });

  /** `hidesEmpty` is for a shape that serves many sets of weights. */
  constructor(shape: Shape, self: Float64Array, hidesEmpty = false) {
    this.parent = shape.parent;
    this.item = shape.item;
    this.self = self;
    this.total = totalsOf(shape.parent, self);
    this.shape = shape;
    this.hidesEmpty = hidesEmpty;
  }

  parentOf(node: number): number {
    return this.parent[node];
  }

  itemOf(node: number): number {
    return this.item[node];
  }

  totalOf(node: number): number {
    return this.total[node];
  }

  selfOf(node: number): number {
    return this.self[node];
  }

  numberOf(node: number): number {
    return node;
  }

  nodeAt(number: number): number {
    if (!(number in this.parent)) throw new RangeError(`This tree has no node ${number}.`);
    return number;
  }

  hasChildren(node: number): boolean {
    let child = this.shape.firstChild[node];
    while (child !== 0 && !this.isShown(child)) child = this.shape.nextSibling[child];
    return child !== 0;
  }

  childrenOf(node: number, minTotal?: number): readonly number[] {
    return this.sorted.childrenOf(node, minTotal);
  }

  /** `isMatch` goes by item. */
  search(isMatch: Uint8Array, limit: number): Matches {
    const { parent, item } = this;
    const isCovered = new Uint8Array(parent.length);
    const nodes = new IntList();
    let total = 0;
    for (let node = 1; node < parent.length; node++) {
      isCovered[node] = isCovered[parent[node]];
      if (!isMatch[item[node]] || !this.isShown(node)) continue;
      nodes.push(node);
      if (!isCovered[node]) total += this.total[node];
      isCovered[node] = 1;
    }
    return { nodes: largest(nodes.toColumn(), this.total, limit), count: nodes.length, total };
  }

  private isShown(node: number): boolean {
    return !this.hidesEmpty || this.total[node] !== 0;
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
      shapeOf(this.nodes.firsts.toColumn(), this.items.toColumn()),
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
  const weighted = firstIndexes(self.length).filter((origin) => self[origin] > 0);
  for (const origin of weighted.sort((a, b) => self[b] - self[a])) {
    let node = 0;
    for (let step = origin; step > 0; step = parent[step]) {
      node = builder.child(node, keyOf(item[step]), item[step]);
      visit(node, origin, step);
    }
    builder.addWeight(node, self[origin]);
  }
  return builder.build();
}
