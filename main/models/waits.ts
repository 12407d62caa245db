import type { Lock } from '../../shared/contract.ts';

/** What is awaited, which decides the advice. A `variable` may serve as a lock, as an MVar does. */
export type WaitKind = 'variable' | 'transaction' | 'thunk' | 'delivery' | 'monitor';

/** A thread that only another thread can wake. Threads are given by their objects. */
export interface WaitRecord {
  thread: number;
  kind: WaitKind;
  /** It wakes when any of these changes. */
  objects: number[];
  /** The threads that are expected to wake it, if known: a lock's holders, a thunk's evaluator. */
  owners: number[];
  /** Nobody else can, even by reaching the objects. */
  onlyOwners: boolean;
}

/** What a thread waits for, where the input says so itself and has no heap to look in. */
export interface LockWait {
  kind: WaitKind;
  lock: Lock;
  /** An index into the dump's threads, or null if it is not known. */
  holder: number | null;
}
