import type { Lock, LockName, ObjectIndex, ThreadIndex } from '../../shared/contract.ts';

/** What is awaited, which decides the advice. A `variable` may serve as a lock, as an MVar does. */
export type WaitKind =
  'variable' | 'transaction' | 'thunk' | 'delivery' | 'monitor' | 'lock' | 'initialization';

/** A thread that only another thread can wake. Threads are given by their objects. */
export interface WaitRecord {
  thread: ObjectIndex;
  kind: WaitKind;
  /** It wakes when any of these changes. */
  objects: ObjectIndex[];
  /** The threads that are expected to wake it, if known: a lock's holders, a thunk's evaluator. */
  owners: ObjectIndex[];
  /** Nobody else can, even by reaching the objects. */
  onlyOwners: boolean;
  /** The variable that lists it among other waiters, as a semaphore's does. Those in one queue do not wake each other. */
  queue?: ObjectIndex | null;
  /** No exception can be thrown to it while it waits. */
  isMasked?: boolean | null;
  /** The record field that the lock's holder seems to have taken it from. */
  fieldGuess?: string | null;
  /** What is awaited, if its object's type may not say: a `mutex` lies within a struct. */
  noun?: string | null;
}

/** What a thread waits for, where the input says so itself and has no heap to look in. */
export interface LockWait {
  kind: WaitKind;
  lock: Lock;
  /** Null if it is not known. */
  holder: ThreadIndex | null;
  /** The runtime itself found that nothing can end it. */
  isFinal?: boolean | null;
  /** Of a thread in a core, and of any wait with a timeout or a doubt about its holder. The `holder` of a join is the thread that must end. */
  native?: NativeWait | null;
}

/** In place of a lock, for a wait that the end of another thread ends. */
export const JOIN: Lock = { name: 'join', id: null };
export const isJoin = (wait: LockWait | null | undefined): boolean => wait?.lock.name === JOIN.name;

/** Why a native wait has no holder. Only `gone` says that there is none: its id is no thread of the process. */
export type NoHolder =
  | 'gone'
  | 'readers'
  | 'rust'
  | 'ownerless'
  | 'other-process'
  | 'unmatched'
  | 'unread'
  | 'unlisted'
  | 'python';

export interface NativeWait {
  name: LockName | null;
  isTimed: boolean;
  noHolder: NoHolder | null;
  /** The futex word, where the lock has no `id`. It tells queues apart, and is not shown. */
  word?: string | null;
}
