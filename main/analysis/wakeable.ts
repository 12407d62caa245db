// Which waiting threads can ever run again. A thread can if one that can run reaches what it waits
// for. Holding a thread's id gives no access to its stack, so the search never enters other threads.
import { IntList } from '../models/columns.ts';
import { type Graph, ROOT } from '../models/heap.ts';
import type { WaitRecord } from '../models/waits.ts';

/** `stuck`: its owners never run, though others reach its objects. `unreachable`: nothing can wake it. */
export type Fate = 'wakeable' | 'stuck' | 'unreachable';

const REACHED = 1;
const WATCHED = 2;
const THREAD = 4;

function indexBy(waits: WaitRecord[], keys: (wait: WaitRecord) => number[]): Map<number, number[]> {
  const index = new Map<number, number[]>();
  waits.forEach((wait, number) => {
    for (const key of keys(wait)) {
      if (!index.get(key)?.push(number)) index.set(key, [number]);
    }
  });
  return index;
}

/** `threads` are the objects of all threads. If the graph may lack roots, only owners prove anything. */
export function fatesOf(
  { firstEdge, edgeTarget }: Graph,
  threads: Iterable<number>,
  waits: WaitRecord[],
  isComplete: boolean,
): Fate[] {
  const flags = new Uint8Array(firstEdge.length - 1);
  const watchers = indexBy(waits, ({ objects }) => objects);
  const dependants = indexBy(waits, ({ owners }) => owners);
  for (const thread of threads) flags[thread] = THREAD;
  for (const object of watchers.keys()) flags[object] |= WATCHED;

  const fates = waits.map((): Fate => 'unreachable');
  let asleep = waits.length;
  let fate: Fate = 'wakeable';
  const pending = new IntList();
  const wake = (wait: number): void => {
    if (fates[wait] !== 'unreachable') return;
    fates[wait] = fate;
    asleep--;
    pending.push(waits[wait].thread);
  };
  const opensTo = ({ owners, onlyOwners }: WaitRecord): boolean =>
    !onlyOwners && (owners.length === 0 || fate === 'stuck');
  const spread = (): void => {
    while (pending.length > 0 && asleep > 0) {
      const object = pending.values[--pending.length];
      if (flags[object] & THREAD) dependants.get(object)?.forEach(wake);
      else if (flags[object] & WATCHED)
        watchers
          .get(object)
          ?.filter((wait) => opensTo(waits[wait]))
          .forEach(wake);
      for (let edge = firstEdge[object]; edge < firstEdge[object + 1]; edge++) {
        const target = edgeTarget[edge];
        if (target < 0 || flags[target] & (REACHED | THREAD)) continue;
        flags[target] |= REACHED;
        pending.push(target);
      }
    }
  };
  const wakeReached = (): void =>
    waits.forEach((wait, number) => {
      if (opensTo(wait) && (!isComplete || wait.objects.some((object) => flags[object] & REACHED)))
        wake(number);
    });

  const waiting = new Set(waits.map(({ thread }) => thread));
  pending.push(ROOT);
  for (const root of edgeTarget.subarray(0, firstEdge[ROOT + 1]))
    if (flags[root] & THREAD && !waiting.has(root)) pending.push(root);
  wakeReached();
  spread();
  fate = 'stuck';
  wakeReached();
  spread();
  return fates;
}
