// The waits that threads themselves state, as those of a heap that has nothing in it but the threads.
import type { LockName } from '../../shared/contract.ts';
import { ROOT } from '../models/heap.ts';
import type { ThreadWait } from '../models/results.ts';
import type { ThreadRecord } from '../models/stacks.ts';
import type { LockWait, NoHolder, WaitRecord } from '../models/waits.ts';
import { analyseWaits } from './deadlocks.ts';

type Waiter = Pick<ThreadRecord, 'lockWait' | 'idle'>;

/** Each completes "Who must act is not known: …". */
const UNKNOWN_HOLDERS: Record<Exclude<NoHolder, 'gone'>, string> = {
  readers: 'it is held for reading, and readers are only counted',
  rust: 'Rust’s locks record no owner',
  python: 'a `Lock` records no owner, and no one thread is in a `with` block of it',
  ownerless: 'it has no owner',
  'other-process': 'its owner is not among these threads, and may be in another process',
  unmatched: 'its owner’s id matches no thread in the dump, and may be of another PID namespace',
  unlisted: 'the dump names none',
  unread: 'no owner could be read from it',
};

export function whyUnknown(wait: LockWait | null | undefined): string | null {
  const noHolder = wait?.native?.noHolder;
  return noHolder && noHolder !== 'gone' ? UNKNOWN_HOLDERS[noHolder] : null;
}

/** For a native lock that no variable leads to. */
export function byAddress({ lockWait }: Waiter): LockName | null {
  const lock = lockWait?.native && lockWait.lock;
  return lock?.id ? { short: lock.id, phrase: `the ${lock.name} at ${lock.id}` } : null;
}

const objectOf = (thread: number): number => ROOT + 1 + thread;

/** A runtime's idle thread sleeps on something of the runtime's, which tells nobody anything. */
const statedWaits = (threads: Waiter[]): [number, LockWait][] =>
  threads.flatMap(({ lockWait, idle }, thread) =>
    lockWait && !(idle && lockWait.native?.noHolder === 'ownerless') ? [[thread, lockWait]] : [],
  );

/** One for each row of `analyseLockWaits`. */
export function lockWaitRecords(threads: Waiter[]): WaitRecord[] {
  const firstWaiters = new Map<string | null, number>();
  return statedWaits(threads).map(([thread, { kind, lock, holder, native, isFinal }]) => {
    const record = { thread: objectOf(thread), kind, objects: [], owners: [], onlyOwners: false };
    // Its timeout ends it, whoever has the lock.
    if (native?.isTimed) return record;
    if (holder !== null) return { ...record, owners: [objectOf(holder)], onlyOwners: true };
    if (isFinal) return { ...record, onlyOwners: true };
    if (native?.noHolder !== 'gone') return record;
    // The waiters of one abandoned lock are one fault.
    if (!firstWaiters.has(lock.id)) firstWaiters.set(lock.id, record.thread);
    return { ...record, onlyOwners: true, queue: firstWaiters.get(lock.id) };
  });
}

/** Deadlocks are numbered from `firstDeadlock`. */
export function analyseLockWaits(threads: Waiter[], firstDeadlock = 0): ThreadWait[] {
  const stated = statedWaits(threads);
  if (stated.length === 0) return [];
  const threadObject = Int32Array.from(threads.keys(), objectOf);
  const firstEdge = new Int32Array(threads.length + 2).fill(threads.length, ROOT + 1);
  const graph = { firstEdge, edgeTarget: threadObject };
  return analyseWaits(graph, threadObject, lockWaitRecords(threads), false).map((wait, row) => {
    const [, { holder, native }] = stated[row];
    return {
      ...wait,
      waitsFor: holder === null ? [] : [holder],
      deadlock: wait.deadlock === null ? null : firstDeadlock + wait.deadlock,
      ...(native?.name && { lockName: native.name }),
    };
  });
}
