// A call tree upside down. Whole, that is as large as the sum of all stacks' depths, so it grows only where it is looked at.
import { FloatList, IntList } from '../../models/columns.ts';
import { HeaviestFirst, type Tree } from '../tree.ts';
import type { WeightedTree } from '../weighted-tree.ts';
import type { Keys } from './call-tree.ts';

/** An origin is a node of the call tree with weight of its own, and is followed from there towards the root. */
export class CallersTree implements Tree {
  private readonly calls: WeightedTree;
  private readonly keyOf: Int32Array;
  private readonly others: Float64Array[];
  /** By origin: the next of those that have come to the same node, or 0; and the call that it comes to next. */
  private readonly nextOrigin: Int32Array;
  private readonly nextCall: Int32Array;
  /** By key: the node that was made for it last, and the last origin of that. */
  private readonly nodeOfKey: Int32Array;
  private readonly lastOrigin: Int32Array;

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
    this.nextOrigin = new Int32Array(calls.parent.length);
    this.nextCall = calls.parent.slice();
    this.nodeOfKey = new Int32Array(keys.count);
    this.lastOrigin = new Int32Array(keys.count);
    this.addNode(-1, calls.item[0], 0);
    this.self.values[0] = calls.self[0];
    this.total.values[0] = calls.total[0];
    this.goesOn.values[0] = Number(calls.hasChildren(0));
    others.forEach((weight, at) => (this.otherTotals[at].values[0] = weight.reduce((sum, own) => sum + own)));
  }

  parentOf(node: number): number {
    return this.parent.values[node];
  }

  /** That of its first origin. */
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

  private addNode(parent: number, item: number, origin: number): number {
    this.parent.push(parent);
    this.item.push(item);
    this.depth.push(parent < 0 ? 0 : this.depth.values[parent] + 1);
    this.firstOrigin.push(origin);
    this.goesOn.push(0);
    this.self.push(0);
    this.total.push(0);
    for (let at = 0; at < this.otherTotals.length; at++) this.otherTotals[at].push(0);
    return this.parent.length - 1;
  }

  /** Hands a node's origins on to its children. */
  private split(node: number): [number, number] {
    const first = this.parent.length;
    if (node === 0) this.startOrigins();
    else this.advanceOrigins(node, first);
    const range: [number, number] = [first, this.parent.length];
    this.children.set(node, range);
    return range;
  }

  private startOrigins(): void {
    const { self } = this.calls;
    for (let origin = 1; origin < self.length; origin++)
      if (self[origin] !== 0) this.handOn(origin, origin, 0, 1);
  }

  private advanceOrigins(node: number, firstChild: number): void {
    const { nextOrigin, nextCall, calls } = this;
    for (let origin = this.firstOrigin.values[node], next; origin !== 0; origin = next) {
      next = nextOrigin[origin];
      const call = nextCall[origin];
      nextCall[origin] = calls.parent[call];
      if (call !== 0) this.handOn(origin, call, node, firstChild);
    }
  }

  /** Puts an origin last in the child of `node` that stands for a call. */
  private handOn(origin: number, call: number, node: number, firstChild: number): void {
    const { nodeOfKey, lastOrigin, nextOrigin, calls, others } = this;
    const key = this.keyOf[calls.item[call]];
    if (nodeOfKey[key] < firstChild) nodeOfKey[key] = this.addNode(node, calls.item[call], origin);
    else nextOrigin[lastOrigin[key]] = origin;
    lastOrigin[key] = origin;
    nextOrigin[origin] = 0;
    const child = nodeOfKey[key];
    this.total.values[child] += calls.self[origin];
    if (calls.parent[call] === 0) this.self.values[child] += calls.self[origin];
    else this.goesOn.values[child] = 1;
    for (let at = 0; at < others.length; at++) this.otherTotals[at].values[child] += others[at][origin];
  }
}
