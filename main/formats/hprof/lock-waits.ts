// A thread that is parked on a lock of java.util.concurrent names it, and the lock names its owner.
import type { WaitRecord } from '../../models/waits.ts';
import { NO_OBJECT } from './id-index.ts';
import type { StateReader } from './thread-states.ts';
import type { Values } from './values.ts';

const OWNABLE = 'java.util.concurrent.locks.AbstractOwnableSynchronizer';

/** A read-write lock names its first reader. Each other reader counts its holds in a `ThreadLocal`. */
function holdsForReading(values: Values, thread: number, lock: number): boolean {
  const key = values.reference(lock, 'readHolds');
  if (key === NO_OBJECT) return false;
  if (values.reference(lock, 'firstReader') === thread) return true;
  const table = values.reference(values.reference(thread, 'threadLocals'), 'table');
  const entry = values.references(table).find((one) => values.reference(one, 'referent') === key);
  return (values.number(values.reference(entry ?? NO_OBJECT, 'value'), 'count') ?? 0) > 0;
}

/** The threads in a lock's queue, the first to be served first. */
function queueOf(values: Values, lock: number): number[] {
  const nodes = new Set<number>();
  for (
    let node = values.reference(lock, 'tail');
    node !== NO_OBJECT && !nodes.has(node);
    node = values.reference(node, 'prev')
  )
    nodes.add(node);
  // Java 14 renamed the field.
  return [...nodes]
    .reverse()
    .map((node) => values.reference(node, values.field(node, 'waiter') ? 'waiter' : 'thread'));
}

/** `threads` are the objects of those that are roots. A wait with a timeout ends by itself, and is left out. */
export function readLockWaits(values: Values, stateOf: StateReader, threads: number[]): WaitRecord[] {
  const listed = new Set(threads);
  const parked = Map.groupBy(
    [...listed].filter((thread) => stateOf(thread).state === 'WAITING'),
    (thread) => values.reference(thread, 'parkBlocker'),
  );
  return [...parked].flatMap(([lock, waiters]): WaitRecord[] => {
    if (values.field(lock, 'exclusiveOwnerThread')?.declarer !== OWNABLE) return [];
    const waitingFor = (owners: number[], some: number[]): WaitRecord[] =>
      some.map((thread) => ({ thread, kind: 'lock', objects: [lock], owners, onlyOwners: true }));
    const owner = values.reference(lock, 'exclusiveOwnerThread');
    if (owner !== NO_OBJECT) {
      if (stateOf(owner).state === 'TERMINATED') return waitingFor([], waiters);
      return listed.has(owner) ? waitingFor([owner], waiters) : [];
    }
    // A reader never waits to read again, so this one wants to write. It waits for itself, and blocks the queue.
    const isParked = new Set(waiters);
    const queue = queueOf(values, lock).filter((thread) => isParked.has(thread));
    const upgrader = queue.findIndex((thread) => holdsForReading(values, thread, lock));
    return upgrader < 0 ? [] : waitingFor([queue[upgrader]], queue.slice(upgrader));
  });
}
