// What a process that waits for the user does meanwhile, so that a transform of a large tree comes at once.
import type { Keys } from '../../analysis/calls/call-tree.ts';
import { rehearsal } from '../../analysis/calls/rehearsal.ts';
import type { Shape } from '../../analysis/weighted-tree.ts';
import { fillReserve, planReserve } from '../../models/reserve.ts';

/** By node: a draft's flags, its shape and target, what a bottom-up or timed view adds, and two weights. */
const BYTES_PER_NODE = [1, 4, 4, 4, 4, 4, 4, 4, 4, 8, 8];

/** A larger tree would keep too much memory idle, and its transforms take a while in any case. */
const MAX_RESERVED_NODES = 4_000_000;

let steps: Iterator<void> = [].values();

/** Costs nothing unless `getReady` is called. */
export function expectTransforms(shape: Shape, keys: Keys): void {
  const nodes = shape.parent.length;
  planReserve(nodes > MAX_RESERVED_NODES ? [] : BYTES_PER_NODE.map((bytes) => bytes * nodes));
  steps = rehearsal(shape, keys);
}

/** Takes one short step. False if there was none left. */
export const getReady = (): boolean => fillReserve() || !steps.next().done;
