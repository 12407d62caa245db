// The Linux system call that a thread was stopped in, from its registers.
import { X86_64 } from '../../../../target/architecture.ts';
import type { Memory } from '../../../../target/memory.ts';
import type { NativeThread, Target } from '../../../../target/target.ts';
import { type FutexWait, futexWaitOf, isFutexWait, isStillAwaited } from './futex.ts';

type CallKind = 'futex' | 'restart' | 'poll' | 'read' | 'accept' | 'sleep';

export type Doing =
  | { activity: 'futex'; futex: FutexWait }
  | { activity: 'poll' | 'read' | 'accept' | 'sleep' | 'system-call' | 'running' };

type CallNumbers = Record<CallKind, number[]>;

/** `select` counts as a poll, `recv` and its kin as reads, and `pause` and `sigsuspend` as other calls. */
const X86_CALLS: CallNumbers = {
  futex: [202],
  restart: [219],
  poll: [7, 23, 232, 270, 271, 281, 441],
  read: [0, 17, 19, 45, 47, 295, 299, 327],
  accept: [43, 288],
  sleep: [35, 230],
};
const ARM_CALLS: CallNumbers = {
  futex: [98],
  restart: [128],
  poll: [22, 72, 73, 441],
  read: [63, 65, 67, 69, 207, 212, 243, 286],
  accept: [202, 242],
  sleep: [101, 115],
};
const MAX_CALL_NUMBER = 1023;
/** As a float, a small negative number is about 2^64. */
const LEAST_ERROR = 2 ** 64 - 4096;
const SVC = 0xd4000001;
const MAX_CLOCK = 15;
const MAX_POLLED = 2 ** 20;

/** A timed call that was interrupted, as by an earlier dump, goes on under another number with its old arguments. */
function restarted(memory: Memory, args: number[]): Doing {
  const [first, second] = args;
  if (first <= MAX_CLOCK) return { activity: 'sleep' };
  if (second > 0 && isFutexWait(second)) {
    const futex = futexWaitOf(args);
    return isStillAwaited(memory, futex) ? { activity: 'futex', futex } : { activity: 'system-call' };
  }
  if (second === 0) return { activity: 'system-call' };
  return { activity: second < MAX_POLLED ? 'poll' : 'sleep' };
}

function inCall(memory: Memory, calls: CallNumbers, number: number, args: number[]): Doing {
  const kind = (Object.keys(calls) as CallKind[]).find((one) => calls[one].includes(number));
  if (kind === 'restart') return restarted(memory, args);
  if (kind !== 'futex') return { activity: kind ?? 'system-call' };
  return isFutexWait(args[1]) ? { activity: 'futex', futex: futexWaitOf(args) } : { activity: 'system-call' };
}

/** The kernel keeps the call's number apart, and a wait that the dump interrupted has an error as its result. */
function onX86(memory: Memory, registers: Record<string, number>): Doing | null {
  if (!('orig_rax' in registers)) return null;
  const { orig_rax: number, rax, rdi, rsi, rdx, r10 } = registers;
  if (number > MAX_CALL_NUMBER) return { activity: 'running' };
  if (rax >= LEAST_ERROR) return inCall(memory, X86_CALLS, number, [rdi, rsi, rdx, r10]);
  // qemu-user only copies `rax` there.
  return rax === number ? null : { activity: 'system-call' };
}

/** The kernel steps back to the `svc` of a call that it will restart, and stays after that of any other. */
function onArm(memory: Memory, { pc, x0, x1, x2, x3, x8 }: Record<string, number>): Doing | null {
  const doing = inCall(memory, ARM_CALLS, x8, [x0, x1, x2, x3]);
  if (memory.has(pc - 4, 8))
    return memory.u32(pc) === SVC || memory.u32(pc - 4) === SVC ? doing : { activity: 'running' };
  // Without the code, `x8` may be left over. Only a futex has arguments that vouch for each other.
  return doing.activity === 'futex' && isStillAwaited(memory, doing.futex) ? doing : null;
}

/** Null where the dump does not say. */
export function doingOf({ architecture, memory }: Target, { registers }: NativeThread): Doing | null {
  return architecture.machine === X86_64.machine ? onX86(memory, registers) : onArm(memory, registers);
}
