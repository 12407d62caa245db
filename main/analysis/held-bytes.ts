import { type Column, release } from '../models/columns.ts';
import { ROOT } from '../models/heap.ts';

const NO_MEMBER = -1;

/**
 * Sums by `classOf` what some objects keep alive. A byte counts once, for the nearest of them that
 * dominates it. `classOf` gives a number below `classCount`.
 */
export function heldBytes(
  members: Int32Array,
  { dominator, retained }: { dominator: Int32Array; retained: Column },
  classOf: (member: number) => number,
  classCount: number,
): Float64Array {
  const bytes = new Float64Array(classCount);
  // By object: the nearest member at or above it, or 0 while that is not known.
  const nearest = new Int32Array(dominator.length);
  nearest[ROOT] = NO_MEMBER;
  for (let at = 0; at < members.length; at++) nearest[members[at]] = members[at];
  for (let at = 0; at < members.length; at++) {
    const member = members[at];
    let known = dominator[member];
    while (nearest[known] === 0) known = dominator[known];
    const above = nearest[known];
    for (let step = dominator[member]; step !== known; step = dominator[step]) nearest[step] = above;
    bytes[classOf(member)] += retained[member];
    if (above !== NO_MEMBER) bytes[classOf(above)] -= retained[member];
  }
  release(nearest);
  return bytes;
}
