// Which thread and frame a fatal signal is blamed on.
import type { CrashRecord, FrameRecord } from '../../../models/stacks.ts';
import type { FatalSignal } from './dump.ts';
import type { NativeThreads } from './native-threads.ts';

/** Source that is further out, such as an event loop's, has little to do with an abort. */
const MAX_FRAMES_TO_SOURCE = 12;

/** An abort is blamed on the program's own source, and a fault on the code that ran into it. */
function faultingFrame(stack: Int32Array, frames: FrameRecord[], { signal }: FatalSignal): number | null {
  const isOwn = (frame: number): boolean =>
    frames[frame].category !== 'runtime' && frames[frame].module !== null;
  const first = stack.findIndex(isOwn);
  if (first < 0) return stack.at(0) ?? null;
  const near = stack.subarray(first, first + (signal === 'SIGABRT' ? MAX_FRAMES_TO_SOURCE : 1));
  return near.find((frame) => isOwn(frame) && frames[frame].location !== null) ?? stack[first];
}

export function readCrash({ dump, frames, threads }: NativeThreads): CrashRecord | null {
  const { fatalSignal } = dump;
  const own = threads.find(({ stack }) => stack.thread.id === fatalSignal?.threadId);
  return (
    fatalSignal && {
      ...fatalSignal,
      thread: own?.index ?? null,
      frame: own ? faultingFrame(own.frames, frames, fatalSignal) : null,
    }
  );
}
