// Code runs several times slower until it has been compiled, and a user's first transform would be its first run.
import { layOut } from '../tree.ts';
import { type Shape, shapeOf, WeightedTree } from '../weighted-tree.ts';
import { type Keys, moved, reweighed } from './call-tree.ts';
import { CallersTree } from './callers-tree.ts';
import { spansEndToEnd } from './sample-spans.ts';
import { TimeOrder } from './time-order.ts';
import { type Step, transformed } from './transforms.ts';

const NODES = 10_000;
const ROUNDS = 20;
const KINDS = ['merge', 'collapse-recursion', 'collapse-module', 'focus', 'drop', 'callers'] as const;
/** One function in this many is chosen. */
const CHOSEN_EVERY = 16;
const BOUNDS = { from: 0, to: NODES, minWidth: NODES / 200, lastRow: 10 };

/** Transforms the first part of a large tree, and lays it out in every way, in short steps. Nothing is kept. */
export function* rehearsal(whole: Shape, keys: Keys): Generator<void> {
  if (whole.parent.length < 10 * NODES) return;
  const part = shapeOf(whole.parent.slice(0, NODES), whole.item.slice(0, NODES));
  const samples = part.parent.map((above, node) => (above === node ? 0 : node));
  const weights = moved(new Float64Array(NODES).fill(1), samples, NODES);
  const spans = spansEndToEnd(weights);
  const isChosen = Uint8Array.from(keys.ofItem, (key) => Number(key % CHOSEN_EVERY === 0));
  isChosen[part.item[0]] = 0;
  const stepOf = (kind: Step['kind']): Step => ({ kind, isChosen, moduleItem: part.item[1] });
  const unchanged = transformed(part, null, { ...stepOf('merge'), isChosen: isChosen.map(() => 0) }, keys);
  for (let round = 0; round < ROUNDS; round++)
    for (const kind of KINDS) {
      const reshaped = transformed(part, round % 2 === 0 ? null : unchanged, stepOf(kind), keys);
      const { shape, target } = reshaped;
      const tree = new WeightedTree(shape, reweighed(weights, reshaped), true);
      for (const view of [tree, new CallersTree(tree, keys)]) layOut(view, 0, BOUNDS, () => {});
      new TimeOrder(shape.parent, samples, target, spans).layOut(BOUNDS, () => {});
      yield;
    }
}
