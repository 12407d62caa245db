// The bottom-up (inverted) call tree. In full it can have as many nodes as all stacks have frames, so a node's
// children are built when they are first asked for.
import { FloatList, IntList } from '../../models/columns.ts';
import { HeaviestFirst, type Tree } from '../tree.ts';
import type { WeightedTree } from '../weighted-tree.ts';
import type { Keys } from './call-tree.ts';
import { SelfNodes } from './self-nodes.ts';

export class CallersTree implements Tree {
  private readonly calls: WeightedTree;
  private readonly keyOf: Int32Array;
  private readonly others: Float64Array[];
  private readonly selfNodes: SelfNodes;

  // Columns, indexed by node.
  private readonly parent = new IntList();
  private readonly item = new IntList();
  private readonly depth = new IntList();
  private readonly firstSelfNode = new IntList();
  private readonly hasCallers = new IntList();
  private readonly self = new FloatList();
  private readonly total = new FloatList();
  private readonly otherTotals: FloatList[];
  /** For each expanded node: the range of its children. */
  private readonly children = new Map<number, [number, number]>();
  private readonly sorted = new HeaviestFirst(this, (node, visit) => {
    const [first, end] = this.children.get(node) ?? this.split(node);
    for (let child = first; child < end; child++) visit(child);
  });

  /** `others` are further self weights for the nodes of `calls`, such as a baseline's, to be summed alongside. */
  constructor(calls: WeightedTree, keys: Keys, others: Float64Array[] = []) {
    this.calls = calls;
    this.keyOf = keys.ofItem;
    this.others = others;
    this.otherTotals = others.map(() => new FloatList());
    this.selfNodes = new SelfNodes(calls, keys);
    this.addNode(-1, 0, calls.item[0], calls.total[0], calls.self[0], Number(calls.hasChildren(0)));
    others.forEach((weight, at) => this.otherTotals[at].push(weight.reduce((sum, own) => sum + own)));
  }

  parentOf(node: number): number {
    return this.parent.values[node];
  }

  /** The frame that its first self node had reached. */
  itemOf(node: number): number {
    return this.item.values[node];
  }

  totalOf(node: number): number {
    return this.total.values[node];
  }

  /** Its total in each of the other weights. */
  otherTotalsOf(node: number): number[] {
    return this.otherTotals.map(({ values }) => values[node]);
  }

  /** The weight of the stacks that end at a node. */
  selfOf(node: number): number {
    return this.self.values[node];
  }

  hasChildren(node: number): boolean {
    return this.hasCallers.values[node] === 1;
  }

  childrenOf(node: number, minTotal?: number): readonly number[] {
    return this.sorted.childrenOf(node, minTotal);
  }

  /** An id that does not depend on the order of expansion: its depth and its first self node. */
  numberOf(node: number): number {
    return this.depth.values[node] * this.calls.parent.length + this.firstSelfNode.values[node];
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
    selfNode: number,
    item: number,
    total: number,
    self: number,
    hasCallers: number,
  ): void {
    this.parent.push(parent);
    this.item.push(item);
    this.depth.push(parent < 0 ? 0 : this.depth.values[parent] + 1);
    this.firstSelfNode.push(selfNode);
    this.hasCallers.push(hasCallers);
    this.self.push(self);
    this.total.push(total);
  }

  /** Builds a node's children by splitting its group of self nodes. */
  private split(node: number): [number, number] {
    const { selfNodes, others, otherTotals } = this;
    const first = this.parent.length;
    selfNodes.split(this.firstSelfNode.values[node], (selfNode, item, total, self, hasCallers) => {
      this.addNode(node, selfNode, item, total, self, hasCallers);
      for (let at = 0; at < others.length; at++)
        otherTotals[at].push(selfNodes.sumOver(selfNode, others[at]));
    });
    const range: [number, number] = [first, this.parent.length];
    this.children.set(node, range);
    return range;
  }
}
