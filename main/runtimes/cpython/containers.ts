// The items of tuples, lists, sets and deques. `dicts.ts` has dictionaries.
import { WORD } from '../../unwind/shadow/list.ts';
import { fitting } from './dicts.ts';
import type { Objects } from './objects.ts';

/** Words that point at objects, `step` bytes apart. One that is 0 is no item. */
export interface Run {
  start: number;
  count: number;
  step: number;
}

/** A block has a link, 64 items, and a link to the next. */
export const DEQUE_BLOCK = { first: WORD, items: 64, next: 65 * WORD, bytes: 66 * WORD };

const runAt = ({ memory }: Objects, start: number, count: number, step = WORD): Run => ({
  start,
  count: fitting(memory, start, count, step),
  step,
});

export const tupleItems = (objects: Objects, tuple: number): Run =>
  runAt(objects, tuple + objects.layout.tupleItems, objects.length(tuple));

export const listItems = (objects: Objects, list: number): Run =>
  runAt(objects, objects.memory.word(list + objects.layout.list.items), objects.length(list));

/** Every slot of its table: see `isRemoved`. */
export function setSlots(objects: Objects, set: number): Run {
  const { memory, layout } = objects;
  return runAt(
    objects,
    memory.word(set + layout.set.table),
    memory.word(set + layout.set.mask) + 1,
    2 * WORD,
  );
}

/** The slot of a member that was removed has the hash -1. */
export const isRemoved = ({ memory }: Objects, slot: number): boolean =>
  (memory.i32(slot + WORD) & memory.i32(slot + WORD + 4)) === -1;

/** The occupied part of each block. An empty deque has one block too. */
export function* dequeBlocks(objects: Objects, deque: number): Generator<Run & { block: number }> {
  const { memory, layout } = objects;
  const seen = new Set<number>();
  let block = memory.word(deque + layout.deque.firstBlock);
  let first = Math.min(DEQUE_BLOCK.items, memory.word(deque + layout.deque.firstIndex));
  for (
    let left = objects.length(deque);
    !seen.has(block) && memory.has(block, DEQUE_BLOCK.bytes);
    first = 0
  ) {
    const count = Math.min(left, DEQUE_BLOCK.items - first);
    yield { block, start: block + DEQUE_BLOCK.first + first * WORD, count, step: WORD };
    if ((left -= count) === 0) return;
    seen.add(block);
    block = memory.word(block + DEQUE_BLOCK.next);
  }
}

/** Of a tuple, list, set or deque, in Python's order. Anything else has none. */
export function* itemsOf(objects: Objects, container: number): Generator<number> {
  const kind = objects.kindOf(container);
  const read = kind === 'tuple' ? tupleItems : kind === 'list' ? listItems : kind === 'set' ? setSlots : null;
  const runs = kind === 'deque' ? dequeBlocks(objects, container) : read ? [read(objects, container)] : [];
  for (const { start, count, step } of runs) {
    for (let slot = start; slot < start + count * step; slot += step) {
      const item = objects.memory.word(slot);
      if (item !== 0 && !(kind === 'set' && isRemoved(objects, slot))) yield item;
    }
  }
}
