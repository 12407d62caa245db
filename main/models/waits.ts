/** A thread that only another thread can wake. Threads are given by their objects. */
export interface WaitRecord {
  thread: number;
  /** It wakes when any of these changes. */
  objects: number[];
  /** The threads that are expected to wake it, if known: a lock's holders, a thunk's evaluator. */
  owners: number[];
  /** Nobody else can, even by reaching the objects. */
  onlyOwners: boolean;
}
