// A call tree upside down. Whole, that is as large as the sum of all stacks' depths, so it grows only where it is looked at.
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

  // These go by node.
  private readonly parent = new IntList();
  private readonly item = new IntList();
  private readonly depth = new IntList();
  private readonly firstOrigin = new IntList();
  private readonly goesOn = new IntList();
  private readonly self = new FloatList();
  private readonly total = new FloatList();
  private readonly otherTotals: FloatList[];
  /** Of the nodes that have been looked into: where their children start and end. */
  private readonly children = new Map<number, [number, number]>();
  private readonly sorted = new HeaviestFirst(this, (node, visit) => {
    const [first, end] = this.children.get(node) ?? this.split(node);
    for (let child = first; child < end; child++) visit(child);
  });

  /** `others` are further weights that the nodes of `calls` have of their own, to be added up in the same way. */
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

  /** That of its first self node. */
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
    return this.goesOn.values[node] === 1;
  }

  childrenOf(node: number, minTotal?: number): readonly number[] {
    return this.sorted.childrenOf(node, minTotal);
  }

  /** Made of its depth and its first self node. */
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
    selfNode: number,
    item: number,
    total: number,
    self: number,
    goesOn: number,
  ): void {
    this.parent.push(parent);
    this.item.push(item);
    this.depth.push(parent < 0 ? 0 : this.depth.values[parent] + 1);
    this.firstOrigin.push(selfNode);
    this.goesOn.push(goesOn);
    this.self.push(self);
    this.total.push(total);
  }

  /** Hands a node's self nodes on to its children. */
  private split(node: number): [number, number] {
    const { selfNodes, others, otherTotals } = this;
    const first = this.parent.length;
    selfNodes.split(this.firstOrigin.values[node], (selfNode, item, total, self, goesOn) => {
      this.addNode(node, selfNode, item, total, self, goesOn);
      for (let at = 0; at < others.length; at++)
        otherTotals[at].push(selfNodes.sumOver(selfNode, others[at]));
    });
    const range: [number, number] = [first, this.parent.length];
    this.children.set(node, range);
    return range;
  }
}
