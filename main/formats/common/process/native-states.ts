// What each native thread was doing.
import type { LockName, ThreadIndex } from '../../../../shared/contract.ts';
import { formatAddress } from '../../../../shared/text/format.ts';
import { code } from '../../../../shared/text/names.ts';
import {
  NATIVE_STATES,
  type NativeActivity,
  UNKNOWN_NATIVE_STATE,
} from '../../../../shared/text/native-states.ts';
import { threadName } from '../../../../shared/text/threads.ts';
import { lazy } from '../../../../shared/util/lazy.ts';
import type { ThreadRecord } from '../../../models/stacks.ts';
import type { LockWait } from '../../../models/waits.ts';
import type { NativeThread } from '../../../target/target.ts';
import { type Awaited, awaitedBy } from './locks/futex-waits.ts';
import { lockIdentities, type LockIdentity } from './locks/lock-identities.ts';
import type { LockVariable } from './locks/lock-variables.ts';
import { doingOf } from './locks/system-call.ts';
import { ThreadIds } from './locks/thread-ids.ts';
import type { NativeThreads } from './native-threads.ts';

export type NativeState = Pick<ThreadRecord, 'label' | 'state' | 'stateText' | 'lockWait'>;

const NOUNS: Partial<Record<NativeActivity, string>> = {
  mutex: 'mutex',
  rwlock: 'read-write lock',
  condition: 'condition',
  semaphore: 'semaphore',
  barrier: 'barrier',
};

function lockName(noun: string, { text, relation }: LockVariable): LockName {
  const phrases: Record<LockVariable['relation'], string> = {
    same: `the ${noun} ${code(text)}`,
    part: `the ${noun} in ${code(text)}`,
    field: `the ${noun} ${code(text)} of an object`,
  };
  return { short: relation === 'part' ? `in ${text}` : text, phrase: phrases[relation] };
}

function lockWaitOf(
  { activity, address, isTimed, holder }: Awaited,
  { start, variable }: LockIdentity,
  indexes: Map<NativeThread, ThreadIndex>,
): LockWait | null {
  const [thread, noHolder] = typeof holder === 'string' ? [null, holder] : [holder, null];
  const waitFor = (lock: LockWait['lock'], name: LockName | null): LockWait => ({
    kind: 'lock',
    lock,
    holder: (thread && indexes.get(thread)) ?? null,
    native: { name, isTimed, noHolder, word: lock.id === null ? formatAddress(address) : null },
  });
  if (activity === 'join' && thread) {
    const target = threadName({ id: thread.id, label: thread.name }).replace('Thread', 'thread');
    return waitFor({ name: 'join', id: null }, { short: 'join', phrase: `the end of ${target}` });
  }
  const noun = NOUNS[activity];
  // On AArch64 the result of an interrupted call can take the address's place.
  if (!noun || !Number.isSafeInteger(address)) return null;
  const id = start === null ? null : formatAddress(start);
  return waitFor({ name: noun, id }, variable ? lockName(noun, variable) : null);
}

export function readNativeStates(native: NativeThreads): NativeState[] {
  const { dump, target, threads } = native;
  const ids = lazy(() => new ThreadIds(target));
  const doings = threads.map((thread): Awaited | NativeActivity | null => {
    // A minidump lacks the locks' memory, and its writer may have stopped the threads with a signal.
    const doing = dump.holdsHeap ? doingOf(target, thread.stack.thread) : null;
    if (doing?.activity !== 'futex') return doing?.activity ?? null;
    return awaitedBy(native, thread, doing.futex, ids());
  });
  const waits = doings.map((doing) => (typeof doing === 'string' ? null : doing));
  const identityOf = lockIdentities(
    target,
    waits.filter((wait) => wait !== null),
  );
  const indexes = new Map(threads.map(({ stack, index }) => [stack.thread, index]));
  return threads.map(({ stack }, at) => {
    const [doing, wait] = [doings[at], waits[at]];
    const activity = typeof doing === 'string' ? doing : doing?.activity;
    return {
      label: stack.thread.name,
      state: 'Native',
      stateText: activity ? NATIVE_STATES[activity] : UNKNOWN_NATIVE_STATE,
      lockWait: wait && lockWaitOf(wait, identityOf(wait), indexes),
    };
  });
}
