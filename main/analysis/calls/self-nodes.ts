// An self node is a node of a call tree with weight of its own. A bottom-up tree follows each towards the root.
import { keptWhere, newColumn } from '../../models/columns.ts';
import type { WeightedTree } from '../weighted-tree.ts';
import type { Keys } from './call-tree.ts';

/**
 * Told of the self nodes that have come to one function by one way. A group goes by its first self node.
 * `self` is the weight of those whose stacks end here.
 */
export type GroupVisitor = (first: number, item: number, total: number, self: number, goesOn: number) => void;

export class SelfNodes {
  private readonly calls: WeightedTree;
  private readonly keyOf: Int32Array;
  /** By self node: the next in its group, or 0; and the call that it has come to, or 0 for itself. */
  private readonly next: Int32Array;
  private readonly reached: Int32Array;
  /** These go by key, for the groups being formed. `member` is the self node that was added last, or 0. */
  private readonly member: Int32Array;
  private readonly total: Float64Array;
  private readonly self: Float64Array;
  private readonly goesOn: Uint8Array;

  constructor(calls: WeightedTree, keys: Keys) {
    this.calls = calls;
    this.keyOf = keys.ofItem;
    this.next = newColumn(calls.parent.length);
    this.reached = newColumn(calls.parent.length);
    this.member = new Int32Array(keys.count);
    this.total = new Float64Array(keys.count);
    this.self = new Float64Array(keys.count);
    this.goesOn = new Uint8Array(keys.count);
  }

  /** Adds up another weight over a group that has not been split. */
  sumOver(first: number, weight: Float64Array): number {
    let sum = 0;
    for (let selfNode = first; selfNode !== 0; selfNode = this.next[selfNode]) sum += weight[selfNode];
    return sum;
  }

  /** Takes a group one call outwards, where it falls into new ones. For 0, starts every self node at itself. */
  split(first: number, visit: GroupVisitor): void {
    const { calls, keyOf, member, total, self, goesOn } = this;
    for (const selfNode of first === 0 ? this.start() : this.advance(first)) {
      const item = calls.item[this.reached[selfNode] || selfNode];
      const key = keyOf[item];
      visit(selfNode, item, total[key], self[key], goesOn[key]);
      member[key] = total[key] = self[key] = goesOn[key] = 0;
    }
  }

  /** These two give the first self node of each new group, in order. */
  private start(): Int32Array {
    const { calls, keyOf, next, member, self, goesOn } = this;
    this.linkAll();
    const firsts = keptWhere(member, (selfNode) => selfNode !== 0).sort();
    for (const selfNode of firsts)
      goesOn[keyOf[calls.item[selfNode]]] = Number(next[selfNode] !== 0 || calls.parent[selfNode] !== 0);
    // The root has one child of each key at most.
    for (const selfNode of calls.childrenOf(0)) self[keyOf[calls.item[selfNode]]] = calls.self[selfNode];
    return firsts;
  }

  /** It goes through the whole tree, and backwards, so that memory is written in order. */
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

  /** In one pass, so that the processor waits for all of an self node's values at once. */
  private advance(first: number): number[] {
    const { keyOf, next, reached, member, total, self, goesOn } = this;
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
      else goesOn[key] = 1;
    }
    return firsts;
  }
}
