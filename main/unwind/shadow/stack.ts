// A shadow stack: the frames that an interpreter or other runtime records by itself, apart from the machine stack.
import type { Lock, Thread } from '../../../shared/contract.ts';
import type { NativeActivity } from '../../../shared/text/native-states.ts';
import type { NativeWait, NoHolder } from '../../models/waits.ts';
import type { FrameRecord } from '../../models/stacks.ts';
import { rangeAt } from '../../target/module.ts';
import type { NativeThread, Target } from '../../target/target.ts';
import { RED_ZONE } from '../../target/thread-memory.ts';
import type { ListEnd } from './list.ts';

export interface ShadowFrame {
  /** Null for one that only marks a position on the machine stack. Equal frames should be one object. */
  record: FrameRecord | null;
  /** If this is on the machine stack, it says which native frame ran it. If not, its caller's counts. */
  address: number;
}

export type Cut = Pick<Thread, 'end' | 'cutReason'>;

export interface ShadowStack {
  thread: NativeThread;
  /** Innermost first. */
  frames: ShadowFrame[];
  cut: Cut | null;
  /** Of the thread's object, if the runtime's heap has one. */
  address?: number;
  /** What the runtime calls the thread. */
  label?: string | null;
  holdsGil?: boolean;
  /** Null if the futex that the thread sleeps on is none of the runtime's. */
  waitOn?(futex: Futex): RuntimeDoing | null;
}

export interface Futex {
  address: number;
  isTimed: boolean;
}

/** A wait for one of the runtime's own locks. */
export interface RuntimeDoing extends Pick<NativeWait, 'name' | 'isTimed'> {
  activity: NativeActivity;
  lock: Lock;
  holder: NativeThread | NoHolder;
}

/** Gives nothing for a process without its runtime. Throws an `InputError` if it cannot read any of it. */
export type ShadowReader = (target: Target, context: ShadowContext) => ShadowStack[];

export interface ShadowContext {
  /** Of every loaded module, whether or not its file was found. */
  moduleNames: string[];
  warn(message: string): void;
}

const REASONS: Record<Exclude<ListEnd, 'complete'>, string> = {
  unreadable: 'lead to memory that is not in the dump',
  loop: 'form a loop',
  damaged: 'are damaged',
  truncated: 'are too many to read',
};

export function cutOf(runtime: string, end: ListEnd): Cut | null {
  return end === 'complete' ? null : { end, cutReason: `its ${runtime} frames ${REASONS[end]}` };
}

/** The thread whose machine stack an address is on. */
export function threadHolding(target: Target, address: number): NativeThread | undefined {
  const region = rangeAt(target.dumped, address);
  const spOf = ({ registers }: NativeThread): number => registers[target.architecture.sp];
  // The stack pointer of a thread that overflowed is just below its region.
  const isBelow = (thread: NativeThread): boolean =>
    region !== undefined && spOf(thread) - RED_ZONE <= address && spOf(thread) >= region.start - 0x10000;
  return target.threads.filter(isBelow).sort((a, b) => spOf(b) - spOf(a))[0];
}
