// Call tree transforms: focus, callers, merge, drop, and collapsing recursion or a module. Each edits a copy of
// the tree and then merges siblings of the same function. Nodes keep their indexes, so weights can be remapped.
import type { Transform } from '../../../shared/contract.ts';
import { newColumn } from '../../models/columns.ts';
import { adopt, type Shape } from '../weighted-tree.ts';
import {
  draftOf,
  type Draft,
  handOver,
  type Keys,
  mergeSiblings,
  NOWHERE,
  type Reshaped,
} from './call-tree.ts';

export interface Step {
  kind: Transform['kind'];
  /** By item: whether the transform applies to it. */
  isChosen: Uint8Array;
  /** For `collapse-module`: the item that replaces the module's frames. */
  moduleItem: number;
}

/** Parents first. */
function chosenNodes({ parent, item }: Shape, isChosen: Uint8Array): number[] {
  const nodes: number[] = [];
  for (let node = 1; node < item.length; node++)
    if (isChosen[item[node]] === 1 && parent[node] !== node) nodes.push(node);
  return nodes;
}

/** By node: its outermost ancestor in `chosen`, itself included, or 0. */
function outermostOf(parent: Int32Array, chosen: number[]): Int32Array {
  const outermost = newColumn(parent.length);
  for (let at = 0; at < chosen.length; at++) outermost[chosen[at]] = chosen[at];
  for (let node = 1; node < parent.length; node++) {
    const outer = outermost[parent[node]];
    if (outer !== 0) outermost[node] = outer;
  }
  return outermost;
}

/** Removes a node, and gives its weight and children to its ancestor `host`. */
function dissolve(draft: Draft, node: number, host: number): void {
  draft.isChanged[draft.shape.parent[node]] = 1;
  handOver(draft, node, host);
}

function keepOnlyBelow({ shape, target, isChanged }: Draft, outermost: Int32Array): void {
  const { parent, firstChild } = shape;
  firstChild[0] = 0;
  target[0] = NOWHERE;
  isChanged[0] = 1;
  for (let node = 1; node < parent.length; node++) {
    if (outermost[node] === node) adopt(shape, 0, node);
    else if (outermost[node] === 0) {
      parent[node] = node;
      firstChild[node] = 0;
      target[node] = NOWHERE;
    }
  }
}

function keepOnlyAbove({ shape: { parent, firstChild }, target }: Draft, outermost: Int32Array): void {
  for (let node = 0; node < parent.length; node++) {
    const outer = outermost[node];
    target[node] = outer === 0 ? NOWHERE : outer;
    if (outer === 0) continue;
    firstChild[node] = 0;
    if (outer !== node) parent[node] = node;
  }
}

type Edit = (draft: Draft, chosen: number[], step: Step) => void;

const EDITS: Record<Exclude<Transform['kind'], 'drop'>, Edit> = {
  focus: (draft, chosen) => keepOnlyBelow(draft, outermostOf(draft.shape.parent, chosen)),
  callers: (draft, chosen) => keepOnlyAbove(draft, outermostOf(draft.shape.parent, chosen)),
  merge: (draft, chosen) => chosen.forEach((node) => dissolve(draft, node, draft.shape.parent[node])),
  'collapse-recursion'(draft, chosen) {
    const outermost = outermostOf(draft.shape.parent, chosen);
    chosen.forEach((node) => outermost[node] !== node && dissolve(draft, node, outermost[node]));
  },
  'collapse-module'(draft, chosen, { isChosen, moduleItem }) {
    const { parent, item: oldItem } = draft.shape;
    const item = (draft.shape.item = oldItem.slice());
    chosen.forEach((node) => {
      item[node] = moduleItem;
      if (isChosen[oldItem[parent[node]]]) dissolve(draft, node, parent[node]);
      else draft.isChanged[parent[node]] = 1;
    });
  },
};

/** Dropping only discards weight. The shape can stay, since nodes without weight are hidden. */
function dropped({ parent, item }: Shape, isChosen: Uint8Array): Int32Array {
  const target = newColumn(parent.length);
  for (let node = 1; node < target.length; node++)
    target[node] = isChosen[item[node]] || target[parent[node]] === NOWHERE ? NOWHERE : node;
  return target;
}

/** Composes two mappings of nodes. Weight only moves to earlier nodes, so a backward pass can work in place. */
function followBoth(earlier: Int32Array, target: Int32Array): void {
  for (let node = target.length - 1; node >= 0; node--)
    target[node] = earlier[node] === NOWHERE ? NOWHERE : target[earlier[node]];
}

function reshape(old: Shape, step: Step, keys: Keys): Reshaped {
  if (step.kind === 'drop') return { shape: old, target: dropped(old, step.isChosen), movers: null };
  const [parent, firstChild, nextSibling] = [old.parent, old.firstChild, old.nextSibling].map((column) =>
    column.slice(),
  );
  const draft = draftOf({ parent, item: old.item, firstChild, nextSibling });
  EDITS[step.kind](draft, chosenNodes(old, step.isChosen), step);
  mergeSiblings(draft, keys);
  const movesMost = step.kind === 'focus' || step.kind === 'callers';
  return { shape: draft.shape, target: draft.target, movers: movesMost ? null : draft.handedOver };
}

/** Applies a transform after the `earlier` ones. The result's `target` is indexed by the nodes of `whole`. */
export function transformed(whole: Shape, earlier: Reshaped | null, step: Step, keys: Keys): Reshaped {
  const next = reshape(earlier?.shape ?? whole, step, keys);
  if (!earlier) return next;
  const { shape, target, movers } = next;
  followBoth(earlier.target, target);
  return { shape, target, movers: earlier.movers && movers && earlier.movers.concat(movers) };
}
