import { lazy } from '../../shared/lazy.ts';
import { type Buckets, IntList } from '../models/columns.ts';
import { type Graph, ROOT } from '../models/heap.ts';
import type { ThreadWait } from '../models/results.ts';
import type { ThreadRecord } from '../models/stacks.ts';
import type { WaitRecord } from '../models/waits.ts';
import { referrersOf } from './shortest-paths.ts';
import { fatesOf } from './wakeable.ts';

/** Beyond this many steps in all, deadlocked threads are no longer told whom they wait for. */
const MAX_SEARCH_STEPS = 100_000_000;
const MAX_WAITED_FOR = 50;

/** Searches backwards from objects to the roots that reach them, without passing through any thread. */
export class ReacherSearch {
  steps = 0;
  private readonly referrers: Buckets;
  private readonly isThread: (object: number) => boolean;
  private readonly seenIn: Int32Array;
  private readonly pending = new IntList();
  private search = 0;

  constructor(referrers: Buckets, isThread: (object: number) => boolean) {
    this.referrers = referrers;
    this.isThread = isThread;
    this.seenIn = new Int32Array(referrers.first.length);
  }

  rootsReaching(objects: number[]): number[] {
    const { referrers, seenIn, pending } = this;
    const roots: number[] = [];
    this.search++;
    for (const object of objects) pending.push(object);
    while (pending.length > 0) {
      const object = pending.values[--pending.length];
      for (let at = referrers.first[object]; at < referrers.first[object + 1]; at++, this.steps++) {
        const from = referrers.members[at];
        if (from === ROOT) roots.push(object);
        else if (seenIn[from] !== this.search) {
          seenIn[from] = this.search;
          if (this.isThread(from)) roots.push(from);
          else pending.push(from);
        }
      }
    }
    return roots;
  }
}

/** Threads that wait for the very same objects wake together, so none of them can wake another. */
export const waitKey = ({ objects }: WaitRecord): string => objects.toSorted((a, b) => a - b).join();

/** Drops, again and again, whoever nobody waits for or waits for nobody. Cycles are what is left. */
function cycleMembers(waitsFor: Map<number, number[]>): Set<number> {
  const left = new Set(waitsFor.keys());
  const waitedBy = new Map<number, number[]>([...left].map((thread) => [thread, []]));
  for (const [thread, others] of waitsFor) for (const other of others) waitedBy.get(other)?.push(thread);
  for (const [edges, reverse] of [
    [waitsFor, waitedBy],
    [waitedBy, waitsFor],
  ]) {
    const degree = new Map(
      [...left].map((thread) => [thread, edges.get(thread)?.filter((other) => left.has(other)).length ?? 0]),
    );
    const dropped = [...left].filter((thread) => degree.get(thread) === 0);
    for (const thread of dropped) {
      left.delete(thread);
      for (const other of reverse.get(thread) ?? []) {
        const remaining = (degree.get(other) ?? 0) - 1;
        degree.set(other, remaining);
        if (remaining === 0) dropped.push(other);
      }
    }
  }
  return left;
}

/** Numbers the sets of threads that are linked, from 0. */
function components(threads: number[], links: [number, number][]): Map<number, number> {
  const leader = new Map(threads.map((thread) => [thread, thread]));
  const find = (thread: number): number => {
    let current = thread;
    for (let next; (next = leader.get(current) ?? current) !== current; current = next)
      leader.set(current, leader.get(next) ?? next);
    return current;
  };
  for (const [a, b] of links) leader.set(find(a), find(b));
  const groups = [...Map.groupBy(threads, find).values()];
  return new Map(groups.flatMap((members, number) => members.map((thread) => [thread, number])));
}

/** One row for each wait, in their order. `threadObject` gives each thread's object. */
export function analyseWaits(
  graph: Graph,
  threadObject: Int32Array,
  waits: WaitRecord[],
  isComplete: boolean,
): ThreadWait[] {
  const threadOf = new Map(Array.from(threadObject, (object, thread) => [object, thread]));
  threadOf.delete(ROOT);
  const fates = fatesOf(graph, threadOf.keys(), waits, isComplete);
  const stuck = new Map(
    waits.filter((_, index) => fates[index] !== 'wakeable').map((wait) => [wait.thread, wait]),
  );

  const search = lazy(() => new ReacherSearch(referrersOf(graph), (object) => threadOf.has(object)));
  const waitsFor = new Map<number, number[]>();
  const links: [number, number][] = [];
  for (const [key, together] of Map.groupBy(stuck.values(), waitKey)) {
    const reachers = lazy(() =>
      search().steps > MAX_SEARCH_STEPS ? [] : search().rootsReaching(together[0].objects),
    );
    const others = lazy(() =>
      reachers()
        .filter((root) => stuck.has(root) && waitKey(stuck.get(root) as WaitRecord) !== key)
        .slice(0, MAX_WAITED_FOR),
    );
    for (const { thread, owners } of together) {
      const awaited = owners.length > 0 ? owners.filter((owner) => stuck.has(owner)) : others();
      waitsFor.set(thread, awaited);
      for (const other of key === '' ? awaited : [together[0].thread, ...awaited])
        links.push([thread, other]);
    }
  }
  const inCycle = cycleMembers(waitsFor);
  const deadlockOf = components([...stuck.keys()], links);
  const asThread = (object: number): number => threadOf.get(object) as number;
  return waits.map(({ thread, owners }, index) => ({
    thread: asThread(thread),
    waitsFor: (waitsFor.get(thread) ?? owners).map(asThread),
    deadlock: deadlockOf.get(thread) ?? null,
    inCycle: inCycle.has(thread),
    isCertain: fates[index] === 'unreachable',
  }));
}

/** The waits that threads themselves state, as those of a heap that has nothing in it but the threads. */
export function analyseLockWaits(threads: Pick<ThreadRecord, 'lockWait'>[]): {
  waits: WaitRecord[];
  threadWaits: ThreadWait[];
} {
  const threadObject = Int32Array.from(threads.keys(), (thread) => ROOT + 1 + thread);
  const waits = threads.flatMap(({ lockWait }, thread): WaitRecord[] => {
    if (!lockWait) return [];
    const { kind, holder } = lockWait;
    const owners = holder === null ? [] : [threadObject[holder]];
    return [{ thread: threadObject[thread], kind, objects: [], owners, onlyOwners: holder !== null }];
  });
  const firstEdge = new Int32Array(threads.length + 2).fill(threads.length, ROOT + 1);
  return {
    waits,
    threadWaits: analyseWaits({ firstEdge, edgeTarget: threadObject }, threadObject, waits, false),
  };
}
