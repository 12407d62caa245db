// Each transform says only which node takes the place of each other; merging the siblings that result is common to all.
import type { Transform } from '../../../shared/contract.ts';
import type { Shape } from '../weighted-tree.ts';
import { type Keys, mergeSiblings, NOWHERE, type Reshaped } from './call-tree.ts';

export interface Step {
  kind: Transform['kind'];
  /** By item: whether the transform is about it. */
  isChosen: Uint8Array;
  /** For `collapse-module`: the item that stands for them all. */
  moduleItem: number;
}

/** By node: the outermost chosen node on the way to it, itself included, or 0. */
function outermostChosen({ parent, item }: Shape, isChosen: Uint8Array): Int32Array {
  const outermost = new Int32Array(parent.length);
  for (let node = 1; node < parent.length; node++)
    outermost[node] = outermost[parent[node]] || (isChosen[item[node]] ? node : 0);
  return outermost;
}

/** By node: the node that takes its weight and its children, which is itself if it stays. */
function hostsOf({ parent, item }: Shape, { kind, isChosen }: Step, outermost: Int32Array): Int32Array {
  const host = new Int32Array(parent.length);
  const { length } = parent;
  if (kind === 'focus') for (let node = 1; node < length; node++) host[node] = outermost[node] && node;
  else if (kind === 'callers') for (let node = 1; node < length; node++) host[node] = outermost[node] || node;
  else if (kind === 'merge')
    for (let node = 1; node < length; node++) host[node] = isChosen[item[node]] ? host[parent[node]] : node;
  else if (kind === 'collapse-recursion')
    for (let node = 1; node < length; node++) host[node] = isChosen[item[node]] ? outermost[node] : node;
  else
    for (let node = 1; node < length; node++)
      host[node] = isChosen[item[node]] && isChosen[item[parent[node]]] ? host[parent[node]] : node;
  return host;
}

function reshape(shape: Shape, step: Step, keys: Keys): Reshaped {
  const { kind, isChosen, moduleItem } = step;
  const { length } = shape.parent;
  const outermost = outermostChosen(shape, isChosen);
  if (kind === 'drop') {
    for (let node = 0; node < length; node++) outermost[node] = outermost[node] ? NOWHERE : node;
    return { shape, target: outermost };
  }
  const host = hostsOf(shape, step, outermost);
  const parent = shape.parent.slice();
  for (let node = 1; node < length; node++) parent[node] = host[node] === node ? host[parent[node]] : NOWHERE;
  const item =
    kind === 'collapse-module' ? shape.item.map((own) => (isChosen[own] ? moduleItem : own)) : shape.item;
  const merged = mergeSiblings(parent, item, keys);
  const dropsOthers = kind === 'focus' || kind === 'callers';
  for (let node = 0; node < length; node++)
    host[node] = dropsOthers && !outermost[node] ? NOWHERE : merged.target[host[node]];
  return { shape: merged.shape, target: host };
}

/** One more transform of a tree. Its `target` still goes by the nodes of the first tree; null stands for those themselves. */
export function transformed(shape: Shape, earlier: Int32Array | null, step: Step, keys: Keys): Reshaped {
  const next = reshape(shape, step, keys);
  if (!earlier) return next;
  const target = new Int32Array(earlier.length);
  for (let node = 0; node < target.length; node++)
    target[node] = earlier[node] === NOWHERE ? NOWHERE : next.target[earlier[node]];
  return { shape: next.shape, target };
}
