// Threads go down the left and what they wait for down the right, so no arrow passes behind a box.
import type { Deadlock, Subject } from '../../shared/contract.ts';
import { formatLocation } from '../../shared/text/format.ts';
import { threadName } from '../../shared/text/threads.ts';

export const BOX = { width: 165, height: 40 };
const GAP = { across: 60, down: 16 };
export const PICTURE_WIDTH = 2 * BOX.width + GAP.across;
const THREADS_DRAWN = 6;
/** Keeps the arrows that leave a box clear of those that arrive. */
const ARROW_OFFSET = 7;

export interface Box {
  role: 'thread' | 'object';
  /** A lock that is in no heap opens its first waiter. */
  subject: Subject;
  title: string;
  detail: string;
  x: number;
  y: number;
}

export interface Arrow {
  from: Box;
  to: Box;
}

const rowTop = (row: number): number => row * (BOX.height + GAP.down);

function detailOf(
  { to, isOwned, lock, lockName }: Deadlock['arrows'][number],
  type: string,
  id: string,
): string {
  if (to !== null) return lockName ? type : id;
  if (!isOwned) return 'out of others’ reach';
  return lock ? 'its holder is gone' : 'its holder has finished';
}

export function layOutDeadlock(deadlock: Deadlock): {
  boxes: Box[];
  arrows: Arrow[];
  height: number;
  leftOut: number;
} {
  const threads = new Map(
    deadlock.threads.slice(0, THREADS_DRAWN).map((member, row): [number, Box] => {
      const { thread, place, stateText } = member;
      const detail = place?.location ? formatLocation(place.location) : (place?.name ?? stateText);
      return [
        thread,
        {
          role: 'thread',
          subject: { kind: 'thread', thread },
          // The box has little room, and its colour already says that it is a thread.
          title: member.label ?? threadName(member),
          detail,
          x: 0,
          y: rowTop(row),
        },
      ];
    }),
  );
  const objects = new Map<string, Box>();
  const arrows: Arrow[] = [];
  const join = (from: Box, to: Box | undefined): void => {
    if (to && !arrows.some((arrow) => arrow.from === from && arrow.to === to)) arrows.push({ from, to });
  };

  for (const arrow of deadlock.arrows) {
    const { from, object, lock, to } = arrow;
    const waiter = threads.get(from);
    if (!waiter) continue;
    const awaited = to === null ? undefined : threads.get(to);
    const awaitedThing = object ?? lock;
    // A join waits for the thread itself.
    if (!awaitedThing || awaitedThing.id === null) {
      join(waiter, awaited);
      continue;
    }
    const key = object ? `object ${object.object}` : awaitedThing.id;
    const box = objects.get(key) ?? {
      role: 'object',
      subject: object ? { kind: 'object', object: object.object } : waiter.subject,
      title: arrow.lockName?.short ?? awaitedThing.name,
      detail: detailOf(arrow, awaitedThing.name, awaitedThing.id),
      x: PICTURE_WIDTH - BOX.width,
      y: waiter.y,
    };
    objects.set(key, box);
    join(waiter, box);
    join(box, awaited);
  }
  return {
    boxes: [...threads.values(), ...objects.values()],
    arrows,
    height: rowTop(threads.size) - GAP.down,
    leftOut: deadlock.threadCount - threads.size,
  };
}

/** An SVG path between the inner edges of two boxes. */
export function arrowPath({ from, to }: Arrow): string {
  const edge = ({ x }: Box): number => (x === 0 ? BOX.width : x);
  const level = ({ y }: Box): number => y + BOX.height / 2 + (from.x === 0 ? -ARROW_OFFSET : ARROW_OFFSET);
  const middle = PICTURE_WIDTH / 2;
  return `M${edge(from)} ${level(from)}C${middle} ${level(from)} ${middle} ${level(to)} ${edge(to)} ${level(to)}`;
}
