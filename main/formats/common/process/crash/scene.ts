// What each reader of a cause is given, and what it answers.
import type { Crash } from '../../../../../shared/contract.ts';
import type { FrameRecord } from '../../../../models/stacks.ts';
import type { Memory } from '../../../../target/memory.ts';
import type { AddressRange } from '../../../../target/module.ts';
import type { NativeThread, Target } from '../../../../target/target.ts';
import type { FatalSignal, ProcessDump } from '../dump.ts';

export const MAX_MESSAGE_BYTES = 4000;
const MAX_SEARCHED_BYTES = 2 ** 22;

export interface SceneFrame extends FrameRecord {
  index: number;
  /** The stack pointer of its raw frame, and of that one's caller. The outermost has no `end`, which is NaN. */
  stack: AddressRange;
}

/** The crashed thread, as it was when the first signal came. */
export interface Scene {
  dump: ProcessDump;
  target: Target;
  signal: FatalSignal;
  thread: NativeThread;
  /** The innermost ones, innermost first, without those of crash handlers. */
  frames: SceneFrame[];
}

export interface Diagnosis
  extends
    Pick<Crash, 'cause' | 'meaning'>,
    Partial<Pick<Crash, 'isCauseGuess' | 'message' | 'whyNoMessage' | 'exceptionType' | 'panicPlace'>> {
  /** So many of the innermost frames only report the failure. */
  reporting?: number;
}

/** The aligned words of a range, up to a limit. */
export function wordsIn(memory: Memory, { start, end }: AddressRange): number[] {
  const first = Math.ceil(start / 8) * 8;
  const bytes = Math.min(end - first, memory.extent(first), MAX_SEARCHED_BYTES);
  return Array.from({ length: bytes > 0 ? bytes >> 3 : 0 }, (_, at) => memory.word(first + at * 8));
}

/** Text of a known length, or else up to its zero byte. Null if the dump lacks some of it. */
export function messageAt(memory: Memory, address: number, length?: number): string | null {
  const bytes = memory.bytes(address, Math.min(length ?? Infinity, MAX_MESSAGE_BYTES + 1));
  const end = length ?? bytes.indexOf(0);
  if (end >= 0 && end <= Math.min(bytes.length, MAX_MESSAGE_BYTES)) return bytes.toString('utf8', 0, end);
  return bytes.length > MAX_MESSAGE_BYTES ? `${bytes.toString('utf8', 0, MAX_MESSAGE_BYTES)}…` : null;
}
