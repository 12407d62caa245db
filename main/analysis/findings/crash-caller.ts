// The program's nearest line, for a crash in code that has none, such as a library's, or under an interpreter.
import { isInterpreted } from '../../models/frames.ts';
import { type CrashRecord, type FrameRecord, NO_STACK } from '../../models/stacks.ts';
import { isCrashGuessed } from '../stack-places.ts';
import type { Evidence } from './evidence.ts';

export interface CrashCaller {
  index: number;
  frame: FrameRecord;
  /** The named function of another module that it called, unless that is the blamed frame. */
  called: FrameRecord | null;
  isGuess: boolean;
}

/** The program's own, or failing that a library's. The interpreter's list gives it, so it needs no unwinding. */
function interpretedCaller(
  { stacks, frames }: Pick<Evidence, 'stacks' | 'frames'>,
  start: number,
): number | null {
  let first: number | null = null;
  for (let entry = start; entry !== NO_STACK; entry = stacks.parent[entry]) {
    const index = stacks.frame[entry];
    if (!isInterpreted(frames[index])) continue;
    if (frames[index].category !== 'runtime') return index;
    first ??= index;
  }
  return first;
}

export function callerOfCrash({ stacks, frames, threads }: Evidence, crash: CrashRecord): CrashCaller | null {
  const { thread, frame: blamed, cause, panicPlace } = crash;
  if (thread === null || blamed === null) return null;
  // Smashing can make callers up, and a panic gives its own line.
  if (cause === 'stack-smashing' || panicPlace) return null;
  let entry = threads[thread].stack;
  while (entry !== NO_STACK && stacks.frame[entry] !== blamed) entry = stacks.parent[entry];
  const script = interpretedCaller({ stacks, frames }, entry);
  if (script !== null) return { index: script, frame: frames[script], called: null, isGuess: false };
  if (frames[blamed].location) return null;
  const passed: FrameRecord[] = [];
  for (; entry !== NO_STACK; entry = stacks.parent[entry]) {
    const index = stacks.frame[entry];
    const frame = frames[index];
    // What a signal interrupted did not call its handler.
    if (frame.type === 'SIGNAL') return null;
    if (frame.kind !== 'native') continue;
    if (frame.location && frame.category !== 'runtime') {
      const called = passed.findLast(({ module, location }) => module !== frame.module || !location);
      const isNamed = called?.function && called.module !== frame.module && called !== frames[blamed];
      const isGuess = isCrashGuessed(stacks, frames, threads, { ...crash, frame: index });
      return { index, frame, called: isNamed ? called : null, isGuess };
    }
    passed.push(frame);
  }
  return null;
}
