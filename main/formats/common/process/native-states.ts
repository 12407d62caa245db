// What each native thread was doing.
import type { LockName, ThreadIndex } from '../../../../shared/contract.ts';
import { formatAddress } from '../../../../shared/text/format.ts';
import { code } from '../../../../shared/text/names.ts';
import {
  holdingGil,
  NATIVE_STATES,
  type NativeActivity,
  UNKNOWN_NATIVE_STATE,
} from '../../../../shared/text/native-states.ts';
import { threadName } from '../../../../shared/text/threads.ts';
import { lazy } from '../../../../shared/util/lazy.ts';
import type { ThreadRecord } from '../../../models/stacks.ts';
import { JOIN, type LockWait } from '../../../models/waits.ts';
import type { NativeThread } from '../../../target/target.ts';
import type { RuntimeDoing } from '../../../unwind/shadow/stack.ts';
import { type Awaited, awaitedBy } from './locks/futex-waits.ts';
import { lockIdentities, type LockIdentity } from './locks/lock-identities.ts';
import type { LockVariable } from './locks/lock-variables.ts';
import { doingOf } from './locks/system-call.ts';
import { ThreadIds } from './locks/thread-ids.ts';
import type { NativeThreads } from './native-threads.ts';
import type { ShadowFrames } from './shadow-frames.ts';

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

function waitFor(
  { lock, name, isTimed, holder }: Omit<RuntimeDoing, 'activity'>,
  word: number,
  indexes: Map<NativeThread, ThreadIndex>,
): LockWait {
  const [thread, noHolder] = typeof holder === 'string' ? [null, holder] : [holder, null];
  return {
    kind: 'lock',
    lock,
    holder: (thread && indexes.get(thread)) ?? null,
    native: { name, isTimed, noHolder, word: lock.id === null ? formatAddress(word) : null },
  };
}

function lockWaitOf(
  awaited: Awaited,
  { start, variable }: LockIdentity,
  indexes: Map<NativeThread, ThreadIndex>,
): LockWait | null {
  const { activity, address, holder } = awaited;
  if (activity === 'join' && typeof holder !== 'string') {
    const target = threadName({ id: holder.id, label: holder.name }).replace('Thread', 'thread');
    return waitFor(
      { ...awaited, lock: JOIN, name: { short: 'join', phrase: `the end of ${target}` } },
      address,
      indexes,
    );
  }
  const noun = NOUNS[activity];
  // On AArch64 the result of an interrupted call can take the address's place.
  if (!noun || !Number.isSafeInteger(address)) return null;
  const lock = { name: noun, id: start === null ? null : formatAddress(start) };
  return waitFor({ ...awaited, lock, name: variable ? lockName(noun, variable) : null }, address, indexes);
}

export function readNativeStates(native: NativeThreads, shadow: ShadowFrames): NativeState[] {
  const { dump, target, threads } = native;
  const ids = lazy(() => new ThreadIds(target));
  const runtimeWaits = new Map<NativeThread, RuntimeDoing & { address: number }>();
  const doings = threads.map((thread): Awaited | NativeActivity | null => {
    // A minidump lacks the locks' memory, and its writer may have stopped the threads with a signal.
    const doing = dump.holdsHeap ? doingOf(target, thread.stack.thread) : null;
    if (doing?.activity !== 'futex') return doing?.activity ?? null;
    const own = shadow.ownOf(thread.stack)?.waitOn?.(doing.futex);
    if (own) runtimeWaits.set(thread.stack.thread, { ...own, address: doing.futex.address });
    return own?.activity ?? awaitedBy(native, thread, doing.futex, ids());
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
    const [own, ownWait] = [shadow.ownOf(stack), runtimeWaits.get(stack.thread)];
    const plain = activity ? NATIVE_STATES[activity] : UNKNOWN_NATIVE_STATE;
    return {
      label: own?.label ?? stack.thread.name,
      state: 'Native',
      stateText: own?.holdsGil ? holdingGil(activity) : plain,
      lockWait: ownWait
        ? waitFor(ownWait, ownWait.address, indexes)
        : wait && lockWaitOf(wait, identityOf(wait), indexes),
    };
  });
}
