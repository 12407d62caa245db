import { lazy } from '../../shared/util/lazy.ts';
import { IntList } from '../models/columns.ts';
import { type Graph, ROOT } from '../models/heap.ts';
import { findReferrers, referrerAt, referrerCount, type Referrers } from '../models/referrers.ts';
import type { ThreadWait } from '../models/results.ts';
import type { WaitRecord } from '../models/waits.ts';
import { type Throwing, Waking } from './wakeable.ts';

/** Beyond this many steps in all, deadlocked threads are no longer told whom they wait for. */
const MAX_SEARCH_STEPS = 100_000_000;
const MAX_WAITED_FOR = 50;

/** Searches backwards from objects to the roots that reach them, without passing through any thread. */
export class ReacherSearch {
  steps = 0;
  private readonly referrers: Referrers;
  private readonly isThread: (object: number) => boolean;
  private readonly seenIn: Int32Array;
  private readonly pending = new IntList();
  private search = 0;

  constructor(referrers: Referrers, isThread: (object: number) => boolean) {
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
      for (let at = 0, count = referrerCount(referrers, object); at < count; at++, this.steps++) {
        const from = referrerAt(referrers, object, at);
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

/** Threads that wait for the very same objects wake together, or in turn, so none of them can wake another. */
export const waitKey = ({ objects, queue = null }: WaitRecord): string =>
  queue === null ? objects.toSorted((a, b) => a - b).join() : `queue ${queue}`;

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

/** `heads`, and whoever waits for one of them, directly or through others. */
export function withThoseBehind(
  heads: Iterable<number>,
  waitsFor: Iterable<[number, number[]]>,
): Set<number> {
  const behind = new Map<number, number[]>();
  for (const [thread, others] of waitsFor)
    for (const other of others) if (!behind.get(other)?.push(thread)) behind.set(other, [thread]);
  const all = new Set(heads);
  for (const member of all) for (const thread of behind.get(member) ?? []) all.add(thread);
  return all;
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

/** For each of `stuck`, those of them that must act first: its owners, or else whoever reaches its objects. */
function whoMustAct(stuck: Map<number, WaitRecord>, search: () => ReacherSearch): Map<number, number[]> {
  const waitsFor = new Map<number, number[]>();
  for (const [key, together] of Map.groupBy(stuck.values(), waitKey)) {
    const others = lazy(() => {
      if (search().steps > MAX_SEARCH_STEPS) return [];
      return search()
        .rootsReaching([...new Set(together.flatMap(({ objects }) => objects))])
        .filter((root) => stuck.has(root) && waitKey(stuck.get(root) as WaitRecord) !== key)
        .slice(0, MAX_WAITED_FOR);
    });
    for (const { thread, owners, onlyOwners } of together)
      waitsFor.set(
        thread,
        owners.length > 0 || onlyOwners ? owners.filter((owner) => stuck.has(owner)) : others(),
      );
  }
  return waitsFor;
}

/**
 * The threads that stay deadlocked whoever holds their ids: proved cycles, and the queues behind them. A step
 * is proved if it leads to a lock's owner, or to the waiters of one object who alone could end the wait.
 */
function provedDeadlocks(
  stuck: Map<number, WaitRecord>,
  waitsFor: Map<number, number[]>,
  isTimed: (thread: number) => boolean,
): Set<number> {
  const keys = new Map([...stuck].map(([thread, wait]) => [thread, waitKey(wait)]));
  const steps = [...waitsFor].filter(
    ([thread, others]) =>
      stuck.get(thread)?.owners.length ||
      (!isTimed(thread) && others.every((other) => keys.get(other) === keys.get(others[0]))),
  );
  return withThoseBehind(
    cycleMembers(new Map(steps)),
    steps.filter(([thread]) => !isTimed(thread)),
  );
}

const NO_THROWING: Throwing = { holdsIds: () => false, timers: [] };

/** One row for each wait, in their order. `threadObject` gives each thread's object. */
export function analyseWaits(
  graph: Graph,
  threadObject: Int32Array,
  waits: WaitRecord[],
  isComplete: boolean,
  throwing = NO_THROWING,
  referrers = lazy(() => findReferrers(graph)),
  /** Calling `referrers` costs nothing. */
  hasReferrers = false,
): ThreadWait[] {
  const threadOf = new Map(Array.from(threadObject, (object, thread) => [object, thread]));
  threadOf.delete(ROOT);
  const waking = new Waking(
    graph,
    [...threadOf.keys()],
    waits,
    isComplete,
    throwing,
    hasReferrers ? referrers() : null,
  );
  const { fates, throwers } = waking;
  const stillAsleep = (): Map<number, WaitRecord> =>
    new Map(waits.filter((_, row) => fates[row] === 'unreachable').map((wait) => [wait.thread, wait]));

  const unwoken = stillAsleep();
  const search = lazy(() => new ReacherSearch(referrers(), (object) => threadOf.has(object)));
  const mustAct = whoMustAct(unwoken, search);
  const isTimed = (thread: number): boolean =>
    !unwoken.get(thread)?.isMasked && throwing.timers.includes(throwers.get(thread) ?? ROOT);
  waking.interrupt(provedDeadlocks(unwoken, mustAct, isTimed));
  const stuck = stillAsleep();
  waking.finish();

  const isStuck = (thread: number): boolean => stuck.has(thread);
  const waitsFor = new Map(
    [...stuck.keys()].map((thread) => [thread, mustAct.get(thread)?.filter(isStuck) ?? []]),
  );
  const links = [...Map.groupBy(stuck.values(), waitKey)].flatMap(([key, together]) =>
    together.flatMap(({ thread }) =>
      [key === '' ? thread : together[0].thread, ...(waitsFor.get(thread) ?? [])].map(
        (other): [number, number] => [thread, other],
      ),
    ),
  );
  const inCycle = cycleMembers(waitsFor);
  // A thread that waits for nobody is a fault of its own, even if a cycle waits for it too.
  const dueToCycle = withThoseBehind(inCycle, waitsFor);
  const deadlockOf = components(
    [...stuck.keys()],
    links.filter(([a, b]) => dueToCycle.has(a) === dueToCycle.has(b)),
  );
  const asThread = (object: number): number => threadOf.get(object) as number;
  // One that another can wake, once that has been thrown to, needs no exception of its own.
  const needsException = ({ thread, owners, isMasked }: WaitRecord): boolean =>
    unwoken.has(thread) &&
    !stuck.has(thread) &&
    throwers.has(thread) &&
    !isMasked &&
    owners.length === 0 &&
    mustAct.get(thread)?.length === 0;
  return waits.map((wait, row) => ({
    thread: asThread(wait.thread),
    waitsFor: (waitsFor.get(wait.thread) ?? wait.owners).map(asThread),
    deadlock: deadlockOf.get(wait.thread) ?? null,
    inCycle: inCycle.has(wait.thread),
    isCertain: fates[row] === 'unreachable',
    ...(needsException(wait) && { thrower: asThread(throwers.get(wait.thread) as number) }),
  }));
}
