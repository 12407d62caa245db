// A runtime that ends its own process knows more than the signal does.
import { type CrashRecord, type FrameRecord, NO_STACK, type Stacks } from '../../../../models/stacks.ts';
import type { RuntimeThreads } from '../../../../runtimes/runtime.ts';

function blamedFrame(
  { parent, frame }: Stacks,
  frames: FrameRecord[],
  stack: number,
  raisedBy: RegExp,
): number | null {
  let blamed: number | null = null;
  for (let entry = stack; entry !== NO_STACK; entry = parent[entry]) {
    const { name, category } = frames[frame[entry]];
    if (category !== 'runtime') blamed ??= frame[entry];
    else if (raisedBy.test(name)) blamed = null;
  }
  return blamed;
}

/** The threads of `scheduled` come first, in its order. */
export function withRuntimeCrash(
  crash: CrashRecord,
  scheduled: RuntimeThreads[],
  stacks: Stacks,
  frames: FrameRecord[],
): CrashRecord {
  let first = 0;
  for (const { threads, crash: own } of scheduled) {
    if (own) {
      const { thread, raisedBy, ...said } = own;
      const place = thread !== null && {
        thread: first + thread,
        frame: blamedFrame(stacks, frames, threads[thread].stack, raisedBy),
      };
      return {
        ...crash,
        isCauseGuess: false,
        endedBy: null,
        isInHandler: false,
        through: null,
        ...said,
        ...place,
      };
    }
    first += threads.length;
  }
  return crash;
}
