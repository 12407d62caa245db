// Merges the calls of a tree by function. No weights come into it, so one tree serves every thread and time range.
import { firstIndexes, newFloatColumn } from '../../models/columns.ts';
import { adopt, type Shape, shapeOf } from '../weighted-tree.ts';

/** Items with one key are of one function. */
export interface Keys {
  ofItem: Int32Array;
  count: number;
}

export interface Reshaped {
  shape: Shape;
  /** By node: the one that now takes its weight, or `NOWHERE`. */
  target: Int32Array;
  /** The nodes whose target is another. Null where that may be most of them. */
  movers: number[] | null;
}

export const NOWHERE = -1;

/** A tree that is being edited. Nodes keep their numbers. */
export interface Draft extends Omit<Reshaped, 'movers'> {
  /** By node: some of its children may have one key, or have been taken out. */
  isChanged: Uint8Array;
  /** The nodes that have been handed over, in that order. */
  handedOver: number[];
}

export function draftOf(shape: Shape): Draft {
  const { length } = shape.parent;
  return {
    shape,
    target: firstIndexes(length),
    isChanged: new Uint8Array(length),
    handedOver: [],
  };
}

/** Takes a node out, but not out of its parent's list. Its weight and its children go to an earlier node. */
export function handOver({ shape, target, isChanged, handedOver }: Draft, node: number, host: number): void {
  for (let child = shape.firstChild[node], next; child !== 0; child = next) {
    next = shape.nextSibling[child];
    if (shape.parent[child] !== child) adopt(shape, host, child);
  }
  shape.firstChild[node] = 0;
  shape.parent[node] = node;
  target[node] = host;
  isChanged[host] = 1;
  handedOver.push(node);
}

/** By key: the earliest child of its kind, and the node under which it was last seen. */
interface Kinds {
  keyOf: Int32Array;
  earliest: Int32Array;
  seenUnder: Int32Array;
}

function hasSurplus({ parent, item, firstChild, nextSibling }: Shape, node: number, kinds: Kinds): boolean {
  const { keyOf, earliest, seenUnder } = kinds;
  let found = false;
  for (let child = firstChild[node]; child !== 0; child = nextSibling[child]) {
    const key = keyOf[item[child]];
    if (parent[child] === child) found = true;
    else if (seenUnder[key] === node) {
      earliest[key] = Math.min(earliest[key], child);
      found = true;
    } else {
      earliest[key] = child;
      seenUnder[key] = node;
    }
  }
  return found;
}

function keepEarliest(draft: Draft, node: number, { keyOf, earliest }: Kinds): void {
  const { parent, item, firstChild, nextSibling } = draft.shape;
  let next = firstChild[node];
  firstChild[node] = 0;
  for (let child = next; child !== 0; child = next) {
    next = nextSibling[child];
    if (parent[child] === child) continue;
    // The earliest of its kind stays, so that parents still come before their children.
    const kept = earliest[keyOf[item[child]]];
    if (kept === child) adopt(draft.shape, node, child);
    else handOver(draft, child, kept);
  }
}

/** Makes one node of the children that have one key, under each changed node and those merged below it. That ends the draft. */
export function mergeSiblings(draft: Draft, keys: Keys): void {
  const { shape, target, isChanged, handedOver } = draft;
  const [earliest, seenUnder] = [new Int32Array(keys.count), new Int32Array(keys.count).fill(NOWHERE)];
  const kinds = { keyOf: keys.ofItem, earliest, seenUnder };
  const changedFrom = (node: number): number => (isChanged[node] === 1 ? node : isChanged.indexOf(1, node));
  for (let node = changedFrom(0); node >= 0; node = changedFrom(node + 1))
    if (hasSurplus(shape, node, kinds)) keepEarliest(draft, node, kinds);
  // The node that one went into may since have gone into a third.
  for (const node of handedOver.reverse()) target[node] = target[target[node]];
}

/** The call tree of a tree of frames, which is left as it is. `mayRepeat` is whether siblings can have one key. */
export function mergeFrames(parent: Int32Array, item: Int32Array, keys: Keys, mayRepeat: boolean): Reshaped {
  const draft = draftOf(shapeOf(parent.slice(), item.slice()));
  if (mayRepeat) draft.isChanged.fill(1);
  mergeSiblings(draft, keys);
  return { shape: draft.shape, target: draft.target, movers: draft.handedOver };
}

/** Gives each merged node the item of the heaviest node that went into it. */
export function keepHeaviestItems(
  { shape, target }: Reshaped,
  oldItem: Int32Array,
  oldTotal: Float64Array,
): void {
  const heaviest = newFloatColumn(shape.item.length);
  for (let old = 0; old < target.length; old++) {
    if (oldTotal[old] <= heaviest[target[old]]) continue;
    heaviest[target[old]] = oldTotal[old];
    shape.item[target[old]] = oldItem[old];
  }
}

/** The weights of old nodes, added up by new node. */
export function moved(weight: Float64Array, target: Int32Array, length: number): Float64Array {
  const sums = newFloatColumn(length);
  for (let old = 0; old < target.length; old++) if (target[old] !== NOWHERE) sums[target[old]] += weight[old];
  return sums;
}

/** `moved`, for a tree that has been reshaped. */
export function reweighed(weight: Float64Array, { target, movers }: Reshaped): Float64Array {
  if (!movers) return moved(weight, target, weight.length);
  const sums = weight.slice();
  for (const node of movers) {
    sums[target[node]] += weight[node];
    sums[node] = 0;
  }
  return sums;
}
