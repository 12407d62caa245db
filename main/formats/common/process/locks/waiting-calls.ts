// What the names of a thread's innermost frames say about its futex, where it has any.
import type { NativeActivity } from '../../../../../shared/text/native-states.ts';
import type { FrameRecord } from '../../../../models/stacks.ts';

/** With inlined calls, a library's way from its interface to the kernel is no longer. */
const MAX_DEPTH = 10;

export interface WaitingCall {
  activity: NativeActivity;
  isRust: boolean;
}

const C_CALLS: [RegExp, NativeActivity][] = [
  [/^(?:_+GI)?_*(?:pthread_mutex_(?:timed|clock|cond_)?lock|mtx_(?:timed)?lock)/, 'mutex'],
  [/^(?:_+GI)?_*pthread_rwlock_(?:timed|clock)?(?:rd|wr)lock/, 'rwlock'],
  [/^(?:_+GI)?_*(?:pthread_cond|cnd)_(?:timed|clock)?wait/, 'condition'],
  // glibc's own locks, such as malloc's.
  [/^(?:_+GI)?_*lll_lock_wait_private/, 'mutex'],
  [/^_*(?:new_)?sem_(?:timed|clock)?wait/, 'semaphore'],
  [/^_*pthread_barrier_wait/, 'barrier'],
  [/^(?:_+GI)?_*(?:pthread_(?:timed|clock)?join|thrd_join)/, 'join'],
];
const RUST_CALLS: [RegExp, NativeActivity][] = [
  [/^<?std::sys::.*\bMutex>?::lock/, 'mutex'],
  [/^<?std::sys::.*\bRwLock>?::(?:read|write)/, 'rwlock'],
  [/^<?std::sys::.*\bCondvar>?::wait/, 'condition'],
];

export function waitingCall(frames: FrameRecord[], stack: Int32Array): WaitingCall | null {
  for (const frame of stack.subarray(0, MAX_DEPTH)) {
    const { function: name, method, type, approximate } = frames[frame];
    // What a signal handler interrupted is not what waits.
    if (method === 'scan' || type === 'SIGNAL') break;
    if (name === null || approximate) continue;
    const call = [...C_CALLS, ...RUST_CALLS].find(([pattern]) => pattern.test(name));
    if (call) return { activity: call[1], isRust: RUST_CALLS.includes(call) };
  }
  return null;
}

/** glibc's locks enter the kernel by themselves. Others, such as Rust's, go through its `syscall`. */
export const isOwnFutex = (frames: FrameRecord[], stack: Int32Array): boolean =>
  frames.at(stack[0])?.function === 'syscall';
