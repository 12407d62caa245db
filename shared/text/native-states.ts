// What a native thread can be doing. No runtime has these words for a state of its own, so counts never mix.

/** Each completes "The thread is …". */
export const NATIVE_STATES = {
  mutex: 'waiting for a mutex',
  rwlock: 'waiting for a read-write lock',
  lock: 'waiting for a lock',
  gil: 'waiting for the GIL',
  condition: 'waiting on a condition',
  semaphore: 'waiting on a semaphore',
  barrier: 'waiting at a barrier',
  join: 'waiting in a join',
  futex: 'waiting on a futex',
  poll: 'waiting in poll or epoll',
  read: 'in a read call',
  accept: 'in an accept call',
  sleep: 'in a sleep call',
  'system-call': 'in a system call',
  running: 'running native code',
} as const;

export type NativeActivity = keyof typeof NATIVE_STATES;

export const UNKNOWN_NATIVE_STATE = 'in native code';

const WITH_GIL = ' while holding the GIL';

/** An interpreter is native code too, so with its lock a thread is only said to be running. */
export const holdingGil = (activity: NativeActivity | undefined): string =>
  (activity === 'running' ? activity : activity ? NATIVE_STATES[activity] : UNKNOWN_NATIVE_STATE) + WITH_GIL;

const ACTIVITIES = new Map<string, NativeActivity>(
  (Object.keys(NATIVE_STATES) as NativeActivity[]).flatMap((activity) => [
    [NATIVE_STATES[activity], activity],
    [holdingGil(activity), activity],
  ]),
);

/** Null for a runtime's thread, and where the dump does not say. */
export const activityOf = ({ kind, stateText }: { kind: string; stateText: string }): NativeActivity | null =>
  (kind === 'native' && ACTIVITIES.get(stateText)) || null;
