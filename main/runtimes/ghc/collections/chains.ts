// Lists, and the channels and queues that are made of cells.
import { CYCLIC, DAMAGED, type Entries } from '../../../models/collections.ts';
import { CHANNEL_CELLS } from '../constructor-names.ts';
import { type Link, type Links, Trail } from './links.ts';

const LIST_CELLS = ['list'];
/** A Chan ends in an empty MVar. */
const ENDS = /(\.\[\]|\.TNil|^END_TSO_QUEUE)$/;
const UNEVALUATED = 'The rest is a thunk, so it has not been computed yet.';

const isEmptyMVar = (links: Links, value: Link): boolean => links.known(value) === 'END_TSO_QUEUE';

type Cells = Generator<Link, string | undefined, undefined>;

/** Each cell has its element first. In a list the next cell comes second, and in a channel a variable that holds it. */
function* cells(links: Links, first: Link | null, names: string[]): Cells {
  const trail = new Trail();
  let cell = first;
  while (cell !== null && names.includes(links.known(cell))) {
    if (!trail.add(cell)) return CYCLIC;
    yield cell;
    cell = names === LIST_CELLS ? links.child(cell, 1) : links.inVariable(links.child(cell, 1));
  }
  if (cell === null) return DAMAGED;
  if (links.isUnevaluated(cell)) return UNEVALUATED;
  return ENDS.test(links.constructorOf(cell)?.fullName ?? '') ? undefined : DAMAGED;
}

function* elements(links: Links, walk: Cells): Entries {
  let step = walk.next();
  for (; !step.done; step = walk.next()) yield links.entry(step.value, null, links.field(step.value, 0));
  return step.value;
}

function* reversed(walk: Cells): Cells {
  const all: Link[] = [];
  let step = walk.next();
  for (; !step.done; step = walk.next()) all.push(step.value);
  yield* all.reverse();
  return step.value;
}

export const list = (links: Links, first: Link | null): Entries =>
  elements(links, cells(links, first, LIST_CELLS));

export const channelCells = (links: Links, first: Link | null): Entries =>
  elements(links, cells(links, first, CHANNEL_CELLS));

/** From its read end, which is a variable that holds a variable. */
export function* channel(links: Links, record: Link): Entries {
  const hole = links.inVariable(links.child(record, 0));
  if (hole === null) return DAMAGED;
  if (isEmptyMVar(links, hole))
    return 'A thread has taken its read end, as one does while it waits for an item.';
  if (links.isUnevaluated(hole)) return 'Its read end is a thunk, as that of a broadcast channel is.';
  return yield* channelCells(links, links.inVariable(hole));
}

/** A TQueue or TBQueue: what is ready to be read, then what was written since, which it keeps newest first. */
export function* twoListQueue(links: Links, record: Link, readField: number, writeField: number): Entries {
  const ready = yield* list(links, links.inVariable(links.child(record, readField)));
  const newestFirst = cells(links, links.inVariable(links.child(record, writeField)), LIST_CELLS);
  const written = yield* elements(links, reversed(newestFirst));
  return ready === UNEVALUATED
    ? 'What is next to be read is behind a thunk, so some items may be missing.'
    : (ready ?? written);
}
