// Merges the calls of a tree by function. No weights come into it, so one tree serves every thread and time range.
import { newSums } from '../../models/columns.ts';
import { type Shape, shapeOf } from '../weighted-tree.ts';

/** Items with one key are of one function. */
export interface Keys {
  ofItem: Int32Array;
  count: number;
}

export interface Reshaped {
  shape: Shape;
  /** By node: the one that now takes its weight, or `NOWHERE`. */
  target: Int32Array;
}

export const NOWHERE = -1;

/** By key: the earliest child of its kind, and the node under which it was last seen. */
interface Kinds {
  keyOf: Int32Array;
  earliest: Int32Array;
  seenUnder: Int32Array;
}

function hasRepeats({ item, firstChild, nextSibling }: Shape, node: number, kinds: Kinds): boolean {
  const { keyOf, earliest, seenUnder } = kinds;
  let repeats = false;
  for (let child = firstChild[node]; child !== 0; child = nextSibling[child]) {
    const key = keyOf[item[child]];
    const isFirst = seenUnder[key] !== node;
    if (isFirst || child < earliest[key]) earliest[key] = child;
    repeats ||= !isFirst;
    seenUnder[key] = node;
  }
  return repeats;
}

/**
 * Makes one node of the children that have one parent and one key; the others are taken out. Nodes keep their
 * numbers, so only those that `mayRepeat` flags are looked at, and those merged below them. Each that is taken
 * out gets the one that it went into as its `host`.
 */
export function mergeSiblings(shape: Shape, keys: Keys, mayRepeat: Uint8Array, host: Int32Array): void {
  const { item, firstChild, nextSibling } = shape;
  const [keyOf, earliest] = [keys.ofItem, new Int32Array(keys.count)];
  const kinds = { keyOf, earliest, seenUnder: new Int32Array(keys.count).fill(NOWHERE) };
  for (let node = 0; node < mayRepeat.length; node++) {
    if (mayRepeat[node] === 0 || !hasRepeats(shape, node, kinds)) continue;
    let next = firstChild[node];
    firstChild[node] = 0;
    for (let child = next; child !== 0; child = next) {
      next = nextSibling[child];
      // The earliest of its kind stays, so that parents still come before their children.
      const kept = earliest[keyOf[item[child]]];
      if (kept === child) adopt(shape, node, child);
      else {
        absorb(shape, kept, child);
        host[child] = kept;
        mayRepeat[kept] = 1;
      }
    }
  }
}

export function adopt({ parent, firstChild, nextSibling }: Shape, node: number, child: number): void {
  parent[child] = node;
  nextSibling[child] = firstChild[node];
  firstChild[node] = child;
}

function absorb(shape: Shape, kept: number, other: number): void {
  for (let child = shape.firstChild[other], next; child !== 0; child = next) {
    next = shape.nextSibling[child];
    adopt(shape, kept, child);
  }
  shape.firstChild[other] = 0;
  shape.parent[other] = other;
}

/** The call tree of a tree of frames, which is left as it is. */
export function mergeFrames(parent: Int32Array, item: Int32Array, keys: Keys): Reshaped {
  const target = new Int32Array(parent.length);
  for (let node = 0; node < target.length; node++) target[node] = node;
  const shape = shapeOf(parent.slice(), item.slice());
  mergeSiblings(shape, keys, new Uint8Array(parent.length).fill(1), target);
  return { shape, target };
}

/** Gives each merged node the item of the heaviest node that went into it. */
export function keepHeaviestItems(
  { shape, target }: Reshaped,
  oldItem: Int32Array,
  oldTotal: Float64Array,
): void {
  const heaviest = newSums(shape.item.length);
  for (let old = 0; old < target.length; old++) {
    if (oldTotal[old] <= heaviest[target[old]]) continue;
    heaviest[target[old]] = oldTotal[old];
    shape.item[target[old]] = oldItem[old];
  }
}

/** The weights of old nodes, added up by new node. */
export function moved(weight: Float64Array, target: Int32Array, length: number): Float64Array {
  const sums = newSums(length);
  for (let old = 0; old < target.length; old++) if (target[old] !== NOWHERE) sums[target[old]] += weight[old];
  return sums;
}
