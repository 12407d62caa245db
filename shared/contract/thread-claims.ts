// What a finding says of threads, as data from which its sentences are written. Threads, frames and
// objects are indexes, and every word is ours, so a claim holds nothing of the user's.
import type { FrameIndex, ObjectIndex, ThreadIndex } from './indexes.ts';

/**
 * What a frame is to its thread. `innermost`: only the runtime's frames lie within it. `resumes`: the same, but
 * its line is where the thread will go on. `handler`: the line is that of its exception handler.
 */
export type PlaceRole = 'innermost' | 'resumes' | 'handler' | 'nearest';

export type ThreadClaim =
  /** Each waits for another of them, or for itself. */
  | { claim: 'cycle'; threads: ThreadIndex[] }
  /** Nothing that can run reaches or owns what they wait for, or can throw to them. */
  | { claim: 'never-wake'; threads: ThreadIndex[] }
  /** Each waits, directly or through other threads, for one of `heads`. */
  | { claim: 'behind'; threads: ThreadIndex[]; heads: ThreadIndex[] }
  /** Nothing that can run reaches what they wait for, but an exception can be thrown to them. */
  | { claim: 'only-exception'; threads: ThreadIndex[] }
  /** All wait for this object. */
  | { claim: 'one-object'; threads: ThreadIndex[]; object: ObjectIndex }
  /** All state that they wait for the same native lock. */
  | { claim: 'one-lock'; threads: ThreadIndex[] }
  /** Each waits for an object of its own, which this variable lists. */
  | { claim: 'one-queue'; threads: ThreadIndex[]; queue: ObjectIndex }
  /** Each waits to enter a Java monitor. */
  | { claim: 'on-monitor'; threads: ThreadIndex[] }
  /** No other thread has a frame in a class in which one of them stands. */
  | { claim: 'all-inside'; threads: ThreadIndex[] }
  /** Each waits within a call of this function of a library's. */
  | { claim: 'in-call'; threads: ThreadIndex[]; frame: FrameIndex }
  /** Each waits for a variable in its one of `records`, which is an item of a list or channel. */
  | { claim: 'queued-request'; threads: ThreadIndex[]; records: ObjectIndex[] }
  /** They are all the threads of this Java pool, which has tasks queued, and each waits for a future. */
  | { claim: 'whole-pool'; threads: ThreadIndex[]; pool: ObjectIndex; awaitsOwnQueue: boolean }
  /** All are in one state, with this frame on their stacks. */
  | { claim: 'placed'; threads: ThreadIndex[]; frame: FrameIndex; role: PlaceRole }
  /** `isGuess`: the frame's name, or the way to it, was guessed. */
  | { claim: 'crashed'; thread: ThreadIndex; frame: FrameIndex | null; isGuess: boolean }
  /** `count` of the thread's `depth` frames are `frame`. */
  | { claim: 'deep'; thread: ThreadIndex; depth: number; frame: FrameIndex; count: number };
