// What a thread that sleeps on a futex waits for, and who has that.
import type { NativeActivity } from '../../../../../shared/text/native-states.ts';
import type { NoHolder } from '../../../../models/waits.ts';
import type { NativeThread } from '../../../../target/target.ts';
import type { NamedStack, NativeThreads } from '../native-threads.ts';
import { type FutexWait, isStillAwaited } from './futex.ts';
import { conditionOrSemaphore, mutexAt, type OwnedLock, rwlockAt } from './glibc-locks.ts';
import type { ThreadIds } from './thread-ids.ts';
import { isOwnFutex, waitingCall } from './waiting-calls.ts';

export interface Awaited {
  activity: NativeActivity;
  address: number;
  /** Where in it that is. Rust's mutex and condition are no more than a `word`. `inside` is any other futex word. */
  at: 'start' | 'word' | 'inside';
  isTimed: boolean;
  holder: NativeThread | NoHolder;
}

function holderOf({ owner }: OwnedLock, { isShared }: FutexWait, ids: ThreadIds): Awaited['holder'] {
  if (owner === null) return 'readers';
  return ids.threadWith(owner) ?? (isShared ? 'other-process' : ids.isGone(owner) ? 'gone' : 'unmatched');
}

export function awaitedBy(
  { target, frames }: NativeThreads,
  thread: NamedStack,
  futex: FutexWait,
  ids: ThreadIds,
): Awaited {
  const { memory, threads } = target;
  const { address, isTimed, isShared, expected } = futex;
  const call = waitingCall(frames, thread.frames);
  const mayBeGlibc = !isOwnFutex(frames, thread.frames);
  const mayBe = (activity: NativeActivity): boolean =>
    mayBeGlibc && (call?.activity ?? activity) === activity;

  // A wait on a condition ends by taking its mutex again.
  const lock =
    ((mayBe('mutex') || mayBe('condition')) && mutexAt(memory, futex)) ||
    (mayBe('rwlock') && rwlockAt(memory, futex));
  if (lock) {
    const holder = holderOf(lock, futex, ids);
    return { activity: lock.activity, address: lock.address, at: 'start', isTimed, holder };
  }

  const word = { address, at: 'inside', isTimed } as const;
  const isAsleep = mayBeGlibc && isStillAwaited(memory, futex);
  const joined = isAsleep && isShared && mayBe('join') && ids.joinedAt(address, expected);
  if (joined && joined !== thread.stack.thread) return { ...word, activity: 'join', holder: joined };

  const byLayout = isAsleep ? conditionOrSemaphore(memory, futex, threads.length) : null;
  const activity = call?.activity ?? byLayout ?? 'futex';
  const isWord = call?.isRust && activity !== 'rwlock';
  const at = isWord ? 'word' : activity === 'semaphore' && byLayout === activity ? 'start' : 'inside';
  const isLock = activity === 'mutex' || activity === 'rwlock';
  return { ...word, at, activity, holder: !isLock ? 'ownerless' : call?.isRust ? 'rust' : 'unread' };
}
