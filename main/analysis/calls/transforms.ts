// Each transform says only which node takes the place of each other; merging the siblings that result is common to all.
import type { Transform } from '../../../shared/contract.ts';
import type { Shape } from '../weighted-tree.ts';
import { adopt, type Keys, mergeSiblings, NOWHERE, type Reshaped } from './call-tree.ts';

export interface Step {
  kind: Transform['kind'];
  /** By item: whether the transform is about it. */
  isChosen: Uint8Array;
  /** For `collapse-module`: the item that stands for them all. */
  moduleItem: number;
}

// A node's case is made of these bits: it is chosen, its parent is, and any node above it is.
const [CHOSEN, PARENT_CHOSEN, INSIDE] = [1, 2, 4];
const CASES = 8;
// Where its weight and its children go. The outermost is the first chosen node on the way down to it.
const [STAYS, TO_PARENT, TO_OUTERMOST] = [0, 1, 2];

const FATES: Record<Exclude<Transform['kind'], 'drop'>, (bits: number) => number> = {
  focus: (bits) => (bits & (CHOSEN | INSIDE) ? STAYS : TO_PARENT),
  callers: (bits) => (bits & INSIDE ? TO_OUTERMOST : STAYS),
  merge: (bits) => (bits & CHOSEN ? TO_PARENT : STAYS),
  'collapse-recursion': (bits) => (bits & CHOSEN && bits & INSIDE ? TO_OUTERMOST : STAYS),
  'collapse-module': (bits) => (bits & CHOSEN && bits & PARENT_CHOSEN ? TO_PARENT : STAYS),
};

function dropped({ parent, item }: Shape, isChosen: Uint8Array): Int32Array {
  const target = new Int32Array(parent.length);
  for (let node = 1; node < target.length; node++)
    target[node] = isChosen[item[node]] || target[parent[node]] === NOWHERE ? NOWHERE : node;
  return target;
}

interface Draft {
  shape: Shape;
  /**
   * By node. If it is taken out: the one that takes its weight and its children. If it stays: the outermost, or 0.
   * Wherever a transform asks for the outermost of one that is taken out, the two are the same.
   */
  host: Int32Array;
  /** By node: its children have changed. */
  mayRepeat: Uint8Array;
}

/** One pass for every kind, which writes each value before it reads it: a first touch of memory costs more than the work. */
function rehang(
  old: Shape,
  isChosen: Uint8Array,
  fates: Uint8Array,
  { shape, host, mayRepeat }: Draft,
): void {
  const { parent: oldParent, item: oldItem } = old;
  const { parent, item, firstChild } = shape;
  parent[0] = oldParent[0];
  for (let node = 1; node < host.length; node++) {
    const above = oldParent[node];
    parent[node] = node;
    firstChild[node] = 0;
    if (above === node) continue;
    const chosen = isChosen[oldItem[node]];
    const outer = host[above];
    const holder = parent[above] === above ? outer : above;
    const fate =
      fates[chosen * CHOSEN + isChosen[oldItem[above]] * PARENT_CHOSEN + (outer === 0 ? 0 : INSIDE)];
    if (fate !== STAYS) host[node] = fate === TO_OUTERMOST ? outer : holder;
    else {
      host[node] = outer === 0 ? chosen * node : outer;
      adopt(shape, holder, node);
      if (holder !== above || item[node] !== oldItem[node]) mayRepeat[holder] = 1;
    }
  }
}

function itemsOfModule(oldItem: Int32Array, { isChosen, moduleItem }: Step): Int32Array {
  const item = oldItem.slice();
  for (let node = 1; node < item.length; node++) if (isChosen[item[node]]) item[node] = moduleItem;
  return item;
}

/** Turns hosts into targets, as one may since have been merged. With `onlyChosen`, stacks with no chosen node go nowhere. */
function followHosts({ shape: { parent }, host }: Draft, onlyChosen: boolean): void {
  for (let node = 0; node < host.length; node++) {
    if (onlyChosen && host[node] === 0) host[node] = NOWHERE;
    else host[node] = parent[node] === node ? host[host[node]] : node;
  }
}

function reshape(old: Shape, step: Step, keys: Keys): Reshaped {
  const { kind, isChosen } = step;
  if (kind === 'drop') return { shape: old, target: dropped(old, isChosen) };
  const column = (): Int32Array => new Int32Array(old.parent.length);
  const item = kind === 'collapse-module' ? itemsOfModule(old.item, step) : old.item;
  const shape = { parent: column(), item, firstChild: column(), nextSibling: column() };
  const draft = { shape, host: column(), mayRepeat: new Uint8Array(item.length) };
  const fates = Uint8Array.from({ length: CASES }, (_, bits) => FATES[kind](bits));
  rehang(old, isChosen, fates, draft);
  mergeSiblings(shape, keys, draft.mayRepeat, draft.host);
  followHosts(draft, kind === 'focus' || kind === 'callers');
  return { shape, target: draft.host };
}

/** One more transform of a tree. Its `target` still goes by the nodes of the first tree; null stands for those themselves. */
export function transformed(shape: Shape, earlier: Int32Array | null, step: Step, keys: Keys): Reshaped {
  const next = reshape(shape, step, keys);
  const { target } = next;
  // No node's weight goes to a later one, so going backwards this can be done in place.
  if (earlier)
    for (let node = target.length - 1; node >= 0; node--)
      target[node] = earlier[node] === NOWHERE ? NOWHERE : target[earlier[node]];
  return next;
}
