// A call tree upside down. Whole, that is as large as the sum of all stacks' depths, so it grows only where it is looked at.
import type { WeightedTree } from './weighted-tree.ts';

export interface CallersNode {
  /** The same whatever was looked at before: its depth and its first origin. */
  node: number;
  parent: CallersNode | null;
  depth: number;
  /** That of its heaviest origin. */
  item: number;
  total: number;
  /** The range of `origins` that passes through it. */
  start: number;
  end: number;
  /** Heaviest first; null until they are wanted. */
  children: CallersNode[] | null;
}

/** An origin is a node of the call tree with weight of its own, and is followed from there towards the root. */
export class CallersTree {
  private readonly tree: WeightedTree;
  private readonly keyOf: (item: number) => number;
  private readonly origins: Int32Array;
  /** By origin: the node of the call tree that it comes to next. */
  private readonly next: Int32Array;
  private readonly known = new Map<number, CallersNode>();
  private readonly root: CallersNode;

  constructor(tree: WeightedTree, keyOf: (item: number) => number) {
    this.tree = tree;
    this.keyOf = keyOf;
    this.next = tree.parent.map((_, node) => node);
    this.origins = this.next.filter((node) => tree.self[node] !== 0);
    const [item, total, end] = [tree.item[0], tree.total[0], this.origins.length];
    this.root = { node: 0, parent: null, depth: 0, item, total, start: 0, end, children: null };
  }

  at(node: number): CallersNode {
    const { parent, item } = this.tree;
    let found = this.known.get(node);
    if (found) return found;
    found = this.root;
    for (let step = node % parent.length; found && found.node !== node; step = parent[step]) {
      const key: number = this.keyOf(item[step]);
      found = this.childrenOf(found).find((child) => this.keyOf(child.item) === key);
    }
    if (!found) throw new RangeError(`This tree has no node ${node}.`);
    this.known.set(node, found);
    return found;
  }

  childrenOf(node: CallersNode): CallersNode[] {
    return (node.children ??= this.split(node));
  }

  /** The weight of the stacks that end at a node. */
  selfOf(node: CallersNode): number {
    return this.childrenOf(node).reduce((rest, { total }) => rest - total, node.total);
  }

  /** A node and those below it that weigh enough, each with the weight to its left. */
  below(top: CallersNode, minTotal: number, maxDepth: number): { node: CallersNode; start: number }[] {
    const boxes = [{ node: top, start: 0 }];
    for (const box of boxes) {
      if (box.node.depth - top.depth >= maxDepth) break;
      let { start } = box;
      for (const node of this.childrenOf(box.node)) {
        if (node.total < minTotal) break;
        boxes.push({ node, start });
        start += node.total;
      }
    }
    return boxes;
  }

  /** Regroups a node's origins in place by what each comes to next, keeping their order. */
  private split(node: CallersNode): CallersNode[] {
    const { origins, next, keyOf } = this;
    const { parent, item, self } = this.tree;
    const depth = node.depth + 1;
    const going = origins.subarray(node.start, node.end).filter((origin) => next[origin] > 0);
    const groups = new Map<number, { child: CallersNode; heaviest: number; count: number }>();
    const groupOf = Array.from(going, (origin) => {
      const own = item[next[origin]];
      let group = groups.get(keyOf(own));
      if (!group) {
        const id = depth * parent.length + origin;
        const child = {
          node: id,
          parent: node,
          depth,
          item: own,
          total: 0,
          start: 0,
          end: 0,
          children: null,
        };
        groups.set(keyOf(own), (group = { child, heaviest: 0, count: 0 }));
      }
      if (self[origin] > group.heaviest) [group.heaviest, group.child.item] = [self[origin], own];
      group.child.total += self[origin];
      group.count++;
      next[origin] = parent[next[origin]];
      return group;
    });
    let { start } = node;
    for (const { child, count } of groups.values()) {
      child.start = child.end = start;
      start += count;
    }
    going.forEach((origin, at) => (origins[groupOf[at].child.end++] = origin));
    return Array.from(groups.values(), ({ child }) => child).sort((a, b) => b.total - a.total);
  }
}
