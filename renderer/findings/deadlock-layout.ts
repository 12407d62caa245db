// Threads go down the left and what they wait for down the right, so no arrow passes behind a box.
import type { Deadlock, Subject } from '../../shared/contract.ts';
import { formatLocation } from '../../shared/text/format.ts';
import { threadName } from '../../shared/text/threads.ts';

export const BOX = { width: 150, height: 40 };
const GAP = { across: 90, down: 16 };
export const PICTURE_WIDTH = 2 * BOX.width + GAP.across;
const THREADS_DRAWN = 6;
/** Keeps the arrows that leave a box clear of those that arrive. */
const ARROW_OFFSET = 7;

export interface Box {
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
        { subject: { kind: 'thread', thread }, title: threadName(member), detail, x: 0, y: rowTop(row) },
      ];
    }),
  );
  const objects = new Map<number, Box>();
  const arrows: Arrow[] = [];
  const join = (from: Box, to: Box | undefined): void => {
    if (to && !arrows.some((arrow) => arrow.from === from && arrow.to === to)) arrows.push({ from, to });
  };

  for (const { from, object, lockName, to, isOwned } of deadlock.arrows) {
    const waiter = threads.get(from);
    if (!waiter) continue;
    const awaited = to === null ? undefined : threads.get(to);
    if (!object) {
      join(waiter, awaited);
      continue;
    }
    const box = objects.get(object.object) ?? {
      subject: { kind: 'object', object: object.object },
      title: lockName?.short ?? object.name,
      detail:
        to === null
          ? isOwned
            ? 'its holder has finished'
            : 'out of others’ reach'
          : lockName
            ? object.name
            : object.id,
      x: PICTURE_WIDTH - BOX.width,
      y: waiter.y,
    };
    objects.set(object.object, box);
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
