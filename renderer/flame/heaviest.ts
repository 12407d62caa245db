import type { FlameBox } from '../../shared/contract.ts';

/** A child is followed while it carries this much of the weight that the way started with. */
const FOLLOWED_SHARE = 1 / 3;

/** `start`, its heaviest child, that one's heaviest child and so on, for as long as they matter. */
export function heaviestWay(boxes: FlameBox[], start: FlameBox): FlameBox[] {
  const way = [start];
  let last = start;
  // Parents come before their children, and the heaviest child first.
  for (const box of boxes) {
    if (box.parent !== last.node) continue;
    if (box.total < start.total * FOLLOWED_SHARE) break;
    way.push((last = box));
  }
  return way;
}

/** The step that tells most about a way: the last with a source line, or else its end. */
export function tellingStep(way: FlameBox[]): FlameBox {
  return way.findLast(({ location }) => location !== null) ?? way[way.length - 1];
}
