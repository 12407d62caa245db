// Groups stacks for the bottom-up (inverted) call tree, one level at a time, as Firefox's profiler does.
// A self node is a node of the top-down tree that has self weight. Each node of the bottom-up tree stands for a
// group of self nodes whose stacks end in the same functions. Expanding it moves each member to its next caller,
// and splits the group by that caller's function. A self node is in one unexpanded group at most, so the groups
// are linked lists in a single array.
import { keptWhere, newColumn } from '../../models/columns.ts';
import type { WeightedTree } from '../weighted-tree.ts';
import type { Keys } from './call-tree.ts';

/**
 * Called for each new group, which is identified by its `first` self node.
 * `self` is the weight of the members that have no further caller.
 */
export type GroupVisitor = (
  first: number,
  item: number,
  total: number,
  self: number,
  hasCallers: number,
) => void;

export class SelfNodes {
  private readonly calls: WeightedTree;
  private readonly keyOf: Int32Array;
  /** By self node: the next in its group, or 0; and the caller that it has reached, or 0 before its first move. */
  private readonly next: Int32Array;
  private readonly reached: Int32Array;
  /** By function key, for the groups being formed. `member` is the self node that was added last, or 0. */
  private readonly member: Int32Array;
  private readonly total: Float64Array;
  private readonly self: Float64Array;
  private readonly hasCallers: Uint8Array;

  constructor(calls: WeightedTree, keys: Keys) {
    this.calls = calls;
    this.keyOf = keys.ofItem;
    this.next = newColumn(calls.parent.length);
    this.reached = newColumn(calls.parent.length);
    this.member = new Int32Array(keys.count);
    this.total = new Float64Array(keys.count);
    this.self = new Float64Array(keys.count);
    this.hasCallers = new Uint8Array(keys.count);
  }

  /** Adds up another weight over a group that has not been split. */
  sumOver(first: number, weight: Float64Array): number {
    let sum = 0;
    for (let selfNode = first; selfNode !== 0; selfNode = this.next[selfNode]) sum += weight[selfNode];
    return sum;
  }

  /** Splits a group by its members' next callers. For the root, 0, groups all self nodes by their own function. */
  split(first: number, visit: GroupVisitor): void {
    const { calls, keyOf, member, total, self, hasCallers } = this;
    for (const selfNode of first === 0 ? this.start() : this.advance(first)) {
      const item = calls.item[this.reached[selfNode] || selfNode];
      const key = keyOf[item];
      visit(selfNode, item, total[key], self[key], hasCallers[key]);
      member[key] = total[key] = self[key] = hasCallers[key] = 0;
    }
  }

  /** Like `advance`, returns the first self node of each new group, in ascending order. */
  private start(): Int32Array {
    const { calls, keyOf, next, member, self, hasCallers } = this;
    this.linkAll();
    const firsts = keptWhere(member, (selfNode) => selfNode !== 0).sort();
    for (const selfNode of firsts)
      hasCallers[keyOf[calls.item[selfNode]]] = Number(next[selfNode] !== 0 || calls.parent[selfNode] !== 0);
    // The root has one child of each key at most.
    for (const selfNode of calls.childrenOf(0)) self[keyOf[calls.item[selfNode]]] = calls.self[selfNode];
    return firsts;
  }

  /** Links the self nodes of each function. Going backwards leaves each list ascending, with sequential writes. */
  private linkAll(): void {
    const { keyOf, next, member, total } = this;
    const { item, self: weight } = this.calls;
    for (let selfNode = weight.length - 1; selfNode > 0; selfNode--) {
      if (weight[selfNode] === 0) continue;
      const key = keyOf[item[selfNode]];
      next[selfNode] = member[key];
      member[key] = selfNode;
      total[key] += weight[selfNode];
    }
  }

  /** Moves each member to its caller. It is one pass, so that the cache misses for one member overlap. */
  private advance(first: number): number[] {
    const { keyOf, next, reached, member, total, self, hasCallers } = this;
    const { parent, item, self: weight } = this.calls;
    const firsts: number[] = [];
    for (let selfNode = first, following; selfNode !== 0; selfNode = following) {
      following = next[selfNode];
      const call = (reached[selfNode] = parent[reached[selfNode] || selfNode]);
      if (call === 0) continue;
      const key = keyOf[item[call]];
      if (member[key] === 0) firsts.push(selfNode);
      else next[member[key]] = selfNode;
      member[key] = selfNode;
      next[selfNode] = 0;
      total[key] += weight[selfNode];
      if (parent[call] === 0) self[key] += weight[selfNode];
      else hasCallers[key] = 1;
    }
    return firsts;
  }
}
