// A thread that is parked on a lock of java.util.concurrent names it, and the lock names its owner.
import type { WaitRecord } from '../../models/waits.ts';
import { NO_OBJECT } from './id-index.ts';
import type { StateReader } from './thread-states.ts';
import type { Values } from './values.ts';

const OWNABLE = 'java.util.concurrent.locks.AbstractOwnableSynchronizer';

/** `threads` are the objects of those that are roots. A wait with a timeout ends by itself, and is left out. */
export function readLockWaits(values: Values, stateOf: StateReader, threads: number[]): WaitRecord[] {
  const listed = new Set(threads);
  return [...listed].flatMap((thread): WaitRecord[] => {
    const lock = values.reference(thread, 'parkBlocker');
    if (values.field(lock, 'exclusiveOwnerThread')?.declarer !== OWNABLE) return [];
    const owner = values.reference(lock, 'exclusiveOwnerThread');
    if (owner === NO_OBJECT || stateOf(thread).state !== 'WAITING') return [];
    const isAbandoned = stateOf(owner).state === 'TERMINATED';
    if (!isAbandoned && !listed.has(owner)) return [];
    return [{ thread, kind: 'lock', objects: [lock], owners: isAbandoned ? [] : [owner], onlyOwners: true }];
  });
}
