// An origin is a node of a call tree with weight of its own. A bottom-up tree follows each towards the root.
import { keptWhere, newColumn } from '../../models/columns.ts';
import type { WeightedTree } from '../weighted-tree.ts';
import type { Keys } from './call-tree.ts';

/**
 * Told of the origins that have come to one function by one way. A group goes by its first origin.
 * `self` is the weight of those whose stacks end here.
 */
export type GroupVisitor = (first: number, item: number, total: number, self: number, goesOn: number) => void;

export class Origins {
  private readonly calls: WeightedTree;
  private readonly keyOf: Int32Array;
  /** By origin: the next in its group, or 0; and the call that it has come to, or 0 for itself. */
  private readonly next: Int32Array;
  private readonly reached: Int32Array;
  /** These go by key, for the groups being formed. `head` is the first origin, or 0. */
  private readonly head: Int32Array;
  private readonly total: Float64Array;
  private readonly self: Float64Array;
  private readonly goesOn: Uint8Array;

  constructor(calls: WeightedTree, keys: Keys) {
    this.calls = calls;
    this.keyOf = keys.ofItem;
    this.next = newColumn(calls.parent.length);
    this.reached = newColumn(calls.parent.length);
    this.head = new Int32Array(keys.count);
    this.total = new Float64Array(keys.count);
    this.self = new Float64Array(keys.count);
    this.goesOn = new Uint8Array(keys.count);
  }

  /** Adds up another weight over a group that has not been split. */
  sumOver(first: number, weight: Float64Array): number {
    let sum = 0;
    for (let origin = first; origin !== 0; origin = this.next[origin]) sum += weight[origin];
    return sum;
  }

  /** Takes a group one call outwards, where it falls into new ones. For 0, starts every origin at itself. */
  split(first: number, visit: GroupVisitor): void {
    const { calls, keyOf, head, total, self, goesOn } = this;
    for (const origin of first === 0 ? this.start() : this.advance(first)) {
      const item = calls.item[this.reached[origin] || origin];
      const key = keyOf[item];
      visit(origin, item, total[key], self[key], goesOn[key]);
      head[key] = total[key] = self[key] = goesOn[key] = 0;
    }
  }

  /** These two give the first origin of each new group, in order. */
  private start(): Int32Array {
    const { self } = this.calls;
    for (let origin = self.length - 1; origin > 0; origin--)
      if (self[origin] !== 0) this.join(origin, origin);
    return keptWhere(this.head, (origin) => origin !== 0).sort();
  }

  private advance(first: number): number[] {
    const { calls, keyOf, next, reached, head } = this;
    const members: number[] = [];
    for (let origin = first; origin !== 0; origin = next[origin]) {
      const call = (reached[origin] = calls.parent[reached[origin] || origin]);
      if (call !== 0) members.push(origin);
    }
    for (let at = members.length - 1; at >= 0; at--) this.join(members[at], reached[members[at]]);
    return members.filter((origin) => head[keyOf[calls.item[reached[origin]]]] === origin);
  }

  /** Puts an origin first in the group for a call. Going backwards so, memory is written in order. */
  private join(origin: number, call: number): void {
    const { parent, item, self } = this.calls;
    const key = this.keyOf[item[call]];
    this.next[origin] = this.head[key];
    this.head[key] = origin;
    this.total[key] += self[origin];
    if (parent[call] === 0) this.self[key] += self[origin];
    else this.goesOn[key] = 1;
  }
}
