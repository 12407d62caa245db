import type { Named, Page, Range } from './common.ts';

export interface Frame extends Named {
  frame: number;
  kind: 'haskell';
  /** The function as the compiler recorded it, or the nearest symbol if `approximate`. */
  function: string | null;
  address: string;
  /** The runtime's name for the kind of frame: `RET_SMALL`, `CATCH_FRAME`. */
  type: string | null;
  /** How the name was found. */
  method: 'ipe' | 'symbol' | 'none';
  /** Equal neighbours that this row stands for. */
  repeat: number;
}

export interface Thread {
  thread: number;
  kind: 'haskell';
  id: string;
  label: string | null;
  /** The runtime's name: `BlockedOnSTM`. */
  state: string;
  /** For people: `in STM retry`. */
  stateText: string;
  /** Why the stack is not whole, or null if it is. */
  cutReason: string | null;
  /** Frames, counting repeats. */
  depth: number;
}

export interface ThreadFilter {
  state?: string;
  /** Part of a label, or a whole id. */
  text?: string;
}

/** Threads in the same state with identical stacks. */
export interface ThreadGroup {
  count: number;
  /** The first few of them; `threads` with `sameAs` pages through all. */
  threads: Thread[];
  /** The innermost frame that says something about the program. */
  place: Frame | null;
}

export interface ThreadQueries {
  /** `sameAs` keeps the threads that are in one group with that thread. */
  threads(query: ThreadFilter & Range & { sameAs?: number }): Page<Thread>;
  /** Largest group first. */
  threadGroups(query: ThreadFilter & Range): Page<ThreadGroup>;
  thread(thread: number): Thread & { /** Its object, once `census` is stored. */ object: number | null };
  /** Innermost first. */
  frames(query: Range & { thread: number }): Page<Frame>;
  frame(frame: number): Frame;
}
