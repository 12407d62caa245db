import type { Closures } from './closures.ts';

export interface ThreadState {
  /** GHC's name for it. */
  name: string;
  text: string;
  /** Whether `block_info` points to a closure in this state. */
  waitsOnClosure: boolean;
}

const state = (name: string, text: string, waitsOnClosure = false): ThreadState => ({
  name,
  text,
  waitsOnClosure,
});

/** By `why_blocked`. */
const STATES: Record<number, ThreadState> = {
  0: state('NotBlocked', 'ready to run', true),
  1: state('BlockedOnMVar', 'waiting on an MVar', true),
  2: state('BlockedOnBlackHole', 'waiting for a thunk', true),
  3: state('BlockedOnRead', 'waiting to read'),
  4: state('BlockedOnWrite', 'waiting to write'),
  5: state('BlockedOnDelay', 'sleeping'),
  6: state('BlockedOnSTM', 'in STM retry'),
  10: state('BlockedOnCCall', 'in a foreign call'),
  11: state('BlockedOnCCall_Interruptible', 'in an interruptible foreign call'),
  12: state('BlockedOnMsgThrowTo', 'waiting in throwTo', true),
  13: state('ThreadMigrating', 'moving to another capability'),
  14: state('BlockedOnMVarRead', 'waiting to read an MVar', true),
};

/** By `what_next`. */
const ENDINGS: Record<number, ThreadState> = {
  3: state('ThreadKilled', 'killed'),
  4: state('ThreadComplete', 'finished'),
};

const MAX_LABEL_BYTES = 1024;

/** A thread state object. */
export interface Tso {
  address: number;
  id: number;
  label: string | null;
  state: ThreadState;
  finished: boolean;
  /** Its innermost chunk. */
  stack: number;
  capability: number;
}

function ownLabel(closures: Closures, tso: number): string | null {
  const offset = closures.layout.thread.label;
  if (offset === null) return null;
  const label = closures.field(tso, offset);
  return closures.typeName(label) === 'ARR_WORDS'
    ? closures.byteArray(label, MAX_LABEL_BYTES).toString()
    : null;
}

export function readTso(closures: Closures, address: number): Tso {
  const { memory, layout } = closures;
  const fields = address + layout.headerBytes;
  const { thread } = layout;
  const ending = ENDINGS[memory.u16(fields + thread.whatNext)];
  const whyBlocked = memory.u16(fields + thread.whyBlocked);
  const id = memory.word(fields + thread.id);
  return {
    address,
    id,
    label: layout.labelsById?.get(id) ?? ownLabel(closures, address),
    state: ending ?? STATES[whyBlocked] ?? state(`Blocked${whyBlocked}`, 'blocked for an unknown reason'),
    finished: ending !== undefined,
    stack: closures.field(address, thread.stack),
    capability: memory.word(fields + thread.capability),
  };
}

/** A thread's flags follow `what_next` in every version. */
const FLAGS = { afterWhatNext: 4, masked: 4, interruptible: 8 };

/** Whether it is within `uninterruptibleMask`. */
export function isUninterruptible({ memory, layout }: Closures, { address }: Tso): boolean {
  const flags = memory.u32(address + layout.headerBytes + layout.thread.whatNext + FLAGS.afterWhatNext);
  return (flags & (FLAGS.masked | FLAGS.interruptible)) === FLAGS.masked;
}

/** Whether it was executing, so that its saved stack pointer is stale. */
export function isRunning(closures: Closures, { address, capability }: Tso): boolean {
  const offsets = closures.layout.capability;
  return (
    closures.pointerAt(capability + offsets.currentThread) === address &&
    closures.memory.u8(capability + offsets.inHaskell) !== 0
  );
}
