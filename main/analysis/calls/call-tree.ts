// Builds the call tree by merging sibling nodes of the same function. The shape does not depend on weights,
// so one tree serves every thread and time range.
import { firstIndexes, newFloatColumn } from '../../models/columns.ts';
import { adopt, type Shape, shapeOf } from '../weighted-tree.ts';

/** Maps each item (a frame, a module or the root) to the key of its function. */
export interface Keys {
  ofItem: Int32Array;
  count: number;
}

export interface Reshaped {
  shape: Shape;
  /** By node: the one that now takes its weight, or `NOWHERE`. */
  target: Int32Array;
  /** The nodes whose weight moves to another node. Null if that may be most of them. */
  movers: number[] | null;
}

export const NOWHERE = -1;

/** A tree that is being edited. Nodes keep their numbers. */
export interface Draft extends Omit<Reshaped, 'movers'> {
  /** By node: 1 if its children may include duplicates of a key, or removed nodes. */
  isChanged: Uint8Array;
  /** The nodes removed by `handOver`, in order of removal. */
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

/** Removes a node, and gives its weight and children to the earlier node `host`. `mergeSiblings` unlinks it. */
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

/** By key: the earliest child with that key, and the parent under which the key was last seen. */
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

/** Merges siblings with equal keys under each changed node, and so on downwards. The draft is then finished. */
export function mergeSiblings(draft: Draft, keys: Keys): void {
  const { shape, target, isChanged, handedOver } = draft;
  const [earliest, seenUnder] = [new Int32Array(keys.count), new Int32Array(keys.count).fill(NOWHERE)];
  const kinds = { keyOf: keys.ofItem, earliest, seenUnder };
  const changedFrom = (node: number): number => (isChanged[node] === 1 ? node : isChanged.indexOf(1, node));
  for (let node = changedFrom(0); node >= 0; node = changedFrom(node + 1))
    if (hasSurplus(shape, node, kinds)) keepEarliest(draft, node, kinds);
  // A node's host may itself have been merged later.
  for (const node of handedOver.reverse()) target[node] = target[target[node]];
}

/** The call tree of a tree of frames, which is left as it is. `mayRepeat` is whether siblings can share a key. */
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

/** `moved` for a reshaped tree. It is faster when few nodes have moved. */
export function reweighed(weight: Float64Array, { target, movers }: Reshaped): Float64Array {
  if (!movers) return moved(weight, target, weight.length);
  const sums = weight.slice();
  for (const node of movers) {
    sums[target[node]] += weight[node];
    sums[node] = 0;
  }
  return sums;
}
