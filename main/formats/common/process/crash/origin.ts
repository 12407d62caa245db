// Looks through crash handlers, to the signal that the trouble started with and the thread that took it.
import type { ThreadRecord } from '../../../../models/stacks.ts';
import type { FatalSignal } from '../dump.ts';
import type { NativeStack } from '../native-stacks.ts';
import type { NativeThreads } from '../native-threads.ts';
import { describeSignal, SI_USER, SIGNAL } from '../signals.ts';
import { alternateFrames } from './alternate-stack.ts';
import { Interruption } from './interruption.ts';

/** The vector registers that the kernel saves beside a signal frame take up to 11 kB. */
const MAX_SIGNAL_FRAME_BYTES = 16_384;
/** From the system call of `raise` to `abort`. */
const MAX_FRAMES_TO_ABORT = 5;

export interface Origin {
  signal: FatalSignal;
  /** Null if the dump does not show which thread it was. */
  stack: NativeStack | null;
  /** The raw frame that the signal interrupted. Those before it are handlers'. */
  start: number;
  /** The signal that ended the process, if a handler ran in between. */
  endedBy: string | null;
  /** Another process sent it, so no code is to blame. */
  isFromOutside?: boolean;
}

export type WalkedProcess = Omit<NativeThreads, 'threads'>;

/** The name of the function that a raw frame is in, whatever was inlined there. */
export function hostName({ frames, symbolicated }: WalkedProcess, rawFrame: number): string {
  return frames[symbolicated.firstFrame[rawFrame + 1] - 1].name;
}

export const isAbort = (name: string): boolean => /^(?:__GI_)?abort$/.test(name);

/** The outermost fatal signal that a thread is handling. */
function handledOn(
  stack: NativeStack,
  process: WalkedProcess,
  last: Pick<FatalSignal, 'signal'>,
): Origin | null {
  const { dump, target, symbolicated } = process;
  const { rawFrames, thread } = stack;
  let pointers: number[] | undefined;
  for (let start = rawFrames.length - 1; start > 0; start--) {
    if (symbolicated.rawFrames[rawFrames[start]].method !== 'signal') continue;
    pointers ??= stack.stackPointers();
    const interruption = new Interruption(target, pointers[start - 1], thread.id);
    const inner = rawFrames.subarray(start, start + MAX_FRAMES_TO_ABORT);
    const wasAborting = interruption.followsAbort() || inner.some((raw) => isAbort(hostName(process, raw)));
    const own =
      interruption.fault(last, dump) ??
      (wasAborting ? describeSignal(SIGNAL.abort, SI_USER, 0n, thread.id) : null);
    const signal = own ?? interruption.sentFromOutside(dump.pid);
    if (signal) return { signal, stack, start, endedBy: last.signal, isFromOutside: !own };
  }
  return null;
}

/** The fault or abort whose handler a thread is still in, whatever ended the process. */
export function faultHandledOn(stack: NativeStack, process: WalkedProcess): ThreadRecord['handling'] {
  const origin = process.dump.system === 'Linux' ? handledOn(stack, process, { signal: '' }) : null;
  if (!origin || origin.isFromOutside) return null;
  return { signal: origin.signal.signal, meaning: origin.signal.meaning };
}

/**
 * A signal that is raised in its own handler waits until that returns. The handler's frame is then left below the
 * stack pointer or on an alternate stack, and is known by the registers in it.
 */
function returnedFrom(stack: NativeStack, { dump, target }: WalkedProcess, last: FatalSignal): Origin | null {
  const { id, registers } = stack.thread;
  const { trampoline, sp } = target.architecture;
  function* candidates(): Generator<number> {
    for (let below = 8; below <= MAX_SIGNAL_FRAME_BYTES; below += 8) yield registers[sp] - below;
    // The search is slow, so it is only for a fault's signal that the program raised.
    if (last.cause === 'unknown') yield* alternateFrames(dump, target, stack.thread);
  }
  for (const frame of candidates()) {
    const interruption = new Interruption(target, frame, id);
    if (interruption.register(sp) !== registers[sp]) continue;
    if (!trampoline.registers.every((name) => interruption.register(name) === registers[name])) continue;
    const signal = interruption.fault(last, dump);
    if (signal?.signal === last.signal) return { signal, stack, start: 0, endedBy: last.signal };
  }
  return null;
}

/** The kernel gives a signal for the whole process to any thread, so the one that took it may be innocent. */
function senderAmong(stacks: NativeStack[], process: WalkedProcess): NativeStack | null {
  const isSending = ({ rawFrames }: NativeStack): boolean =>
    rawFrames.length > 0 && /^(?:__GI_)?_*kill$/.test(hostName(process, rawFrames[0]));
  const senders = stacks.length === 1 ? stacks : stacks.filter(isSending);
  return senders.length === 1 ? senders[0] : null;
}

export function findOrigin(process: WalkedProcess, stacks: NativeStack[]): Origin | null {
  const { fatalSignal: last, system } = process.dump;
  if (!last) return null;
  const taker = stacks.find(({ thread }) => thread.id === last.threadId) ?? null;
  const asRecorded = { signal: last, stack: taker, start: 0, endedBy: null };
  if (system !== 'Linux') return asRecorded;
  const own =
    taker &&
    (handledOn(taker, process, last) ??
      (last.faultAddress === null ? returnedFrom(taker, process, last) : null));
  if (own) return own;
  if (last.sentTo !== 'process' && last.sentTo !== 'unknown') return asRecorded;
  const others = stacks.flatMap((stack) => handledOn(stack, process, last) ?? []);
  const same = others.find(({ signal }) => signal.signal === last.signal);
  if (same) return same;
  if (last.sentTo === 'process')
    return others.at(0) ?? { ...asRecorded, stack: senderAmong(stacks, process) };
  // A handler on another thread may have sent it, and this dump does not say.
  const isHandling = ({ rawFrames }: NativeStack): boolean =>
    rawFrames.some((raw) => process.symbolicated.rawFrames[raw].isSignal);
  const mayBeSent = last.cause === 'bad-address' && stacks.some((one) => one !== taker && isHandling(one));
  return mayBeSent ? { ...asRecorded, stack: null } : asRecorded;
}
