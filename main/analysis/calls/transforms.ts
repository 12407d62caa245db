// Each transform says only which node takes the place of each other; merging the siblings that result is common to all.
import type { Transform } from '../../../shared/contract.ts';
import { lazy } from '../../../shared/lazy.ts';
import type { Shape } from '../weighted-tree.ts';
import { type Keys, mergeSiblings, NOWHERE, type Reshaped } from './call-tree.ts';

export interface Step {
  kind: Transform['kind'];
  /** By item: whether the transform is about it. */
  isChosen: Uint8Array;
  /** For `collapse-module`: the item that stands for them all. */
  moduleItem: number;
}

/** By node: whether it or any above it is chosen. */
function underChosen({ parent, item }: Shape, isChosen: Uint8Array): Uint8Array {
  const isUnder = new Uint8Array(parent.length);
  for (let node = 1; node < parent.length; node++)
    isUnder[node] = isUnder[parent[node]] | isChosen[item[node]];
  return isUnder;
}

/** Fills in, by node, the one that takes its weight and its children, which is itself if it stays. */
type Hosts = (host: Int32Array, shape: Shape, isChosen: Uint8Array, under: () => Uint8Array) => void;

const HOSTS: Record<Exclude<Transform['kind'], 'drop'>, Hosts> = {
  focus(host, _shape, _isChosen, under) {
    const isUnder = under();
    for (let node = 1; node < host.length; node++) host[node] = isUnder[node] ? node : 0;
  },
  callers(host, { parent }, _isChosen, under) {
    const isUnder = under();
    for (let node = 1; node < host.length; node++)
      host[node] = isUnder[parent[node]] ? host[parent[node]] : node;
  },
  merge(host, { parent, item }, isChosen) {
    for (let node = 1; node < host.length; node++)
      host[node] = isChosen[item[node]] ? host[parent[node]] : node;
  },
  'collapse-recursion'(host, shape, isChosen, under) {
    HOSTS.callers(host, shape, isChosen, under);
    const { item } = shape;
    for (let node = 1; node < host.length; node++) if (!isChosen[item[node]]) host[node] = node;
  },
  'collapse-module'(host, { parent, item }, isChosen) {
    for (let node = 1; node < host.length; node++)
      host[node] = isChosen[item[node]] && isChosen[item[parent[node]]] ? host[parent[node]] : node;
  },
};

function dropped(shape: Shape, isUnder: Uint8Array): Reshaped {
  const target = new Int32Array(isUnder.length);
  for (let node = 0; node < target.length; node++) target[node] = isUnder[node] ? NOWHERE : node;
  return { shape, target };
}

/** Flags the nodes that gain children. */
function parentsUnder(oldParent: Int32Array, host: Int32Array, mayRepeat: Uint8Array): Int32Array {
  const parent = oldParent.slice();
  for (let node = 1; node < parent.length; node++) {
    const above = oldParent[node];
    if (host[node] !== node) parent[node] = node;
    else if (host[above] !== above) mayRepeat[(parent[node] = host[above])] = 1;
  }
  return parent;
}

/** Flags the nodes whose children change. */
function itemsOfModule(
  oldItem: Int32Array,
  parent: Int32Array,
  step: Step,
  mayRepeat: Uint8Array,
): Int32Array {
  const item = oldItem.slice();
  for (let node = 1; node < item.length; node++) {
    if (!step.isChosen[item[node]]) continue;
    item[node] = step.moduleItem;
    mayRepeat[parent[node]] = 1;
  }
  return item;
}

/** A node's host may since have been merged into another. With `isKept`, the other nodes lose their weight. */
function followHosts(host: Int32Array, isKept: Uint8Array | null): Int32Array {
  for (let node = 0; node < host.length; node++)
    host[node] = isKept !== null && !isKept[node] ? NOWHERE : host[host[node]];
  return host;
}

function reshape(shape: Shape, step: Step, keys: Keys): Reshaped {
  const { kind, isChosen } = step;
  const isUnder = lazy(() => underChosen(shape, isChosen));
  if (kind === 'drop') return dropped(shape, isUnder());
  const host = new Int32Array(shape.parent.length);
  HOSTS[kind](host, shape, isChosen, isUnder);
  const mayRepeat = new Uint8Array(host.length);
  const parent = parentsUnder(shape.parent, host, mayRepeat);
  const item = kind === 'collapse-module' ? itemsOfModule(shape.item, parent, step, mayRepeat) : shape.item;
  const merged = mergeSiblings(parent, item, keys, mayRepeat, host);
  return {
    shape: merged,
    target: followHosts(host, kind === 'focus' || kind === 'callers' ? isUnder() : null),
  };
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
