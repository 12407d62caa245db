// Joins what the unwinder and the runtimes each know of a process's threads.
import {
  type CrashRecord,
  type FrameRecord,
  StackBuilder,
  type ThreadDump,
  type ThreadRecord,
} from '../../../models/stacks.ts';
import type { NativeSide } from '../../../runtimes/runtime.ts';
import type { NativeThread, Target } from '../../../target/target.ts';
import type { Plan } from '../../../unwind/walk.ts';
import type { FatalSignal, NamedModels, ProcessDump } from './dump.ts';
import { endingOf } from './endings.ts';
import type { Image } from './image.ts';
import { moduleRows, moduleWarnings } from './module-report.ts';
import { codeMapOf, type NativeStack, walkThreads } from './native-stacks.ts';
import { ShadowFrames } from './shadow-frames.ts';
import { SymbolicatedFrames } from './symbolicate.ts';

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

export function readThreadDump(
  dump: ProcessDump,
  target: Target,
  images: Image[],
  plans: Plan[],
  runtimes: NamedModels[],
): ThreadDump {
  const { fatalSignal, system } = dump;
  const walked = walkThreads(target, codeMapOf(target, images), plans);
  const frames: FrameRecord[] = [];
  const stacks = new StackBuilder();
  const native = new SymbolicatedFrames(walked.rawFrames, images, frames);
  const shadow = new ShadowFrames(
    runtimes,
    images.map(({ name }) => name),
    frames,
  );
  const crashed = walked.stacks.find(({ thread }) => thread.id === fatalSignal?.threadId);

  const stackOf = new Map(walked.stacks.map((stack) => [stack.thread, stack]));
  const side: NativeSide = {
    frames,
    stacks,
    methodsOf: (thread) =>
      Array.from(stackOf.get(thread)?.rawFrames ?? [], (raw) => native.rawFrames[raw].method),
    partOf(thread, start, end, isWhole) {
      const stack = stackOf.get(thread) as NativeStack;
      const part = stack.rawFrames.subarray(start, end);
      return {
        frames: native.framesOf(part).toColumn(),
        crashed: stack === crashed,
        ...endingOf(part, isWhole && stack.end !== 'guessed' ? 'complete' : stack.end, native, system),
      };
    },
    locationAt: (address) => native.locationAt(address),
  };
  const scheduled = runtimes.flatMap(({ readThreads }) => readThreads?.(side) ?? []);
  const others = scheduled.flatMap(({ threads }) => threads);
  const isIdle = (thread: NativeThread): boolean =>
    scheduled.length > 0 && !scheduled.some(({ busy }) => busy.has(thread));

  let crash: CrashRecord | null = fatalSignal && { ...fatalSignal, thread: null, frame: null };
  const natives = walked.stacks.map((stack, index): ThreadRecord => {
    const own = shadow.framesOf(stack, native);
    const isProgram = (frame: number): boolean =>
      frames[frame].category !== 'runtime' && frames[frame].location !== null;
    if (fatalSignal && stack === crashed) {
      crash = {
        ...fatalSignal,
        thread: others.length + index,
        frame: faultingFrame(own.toColumn(), frames, fatalSignal),
      };
    }
    return {
      kind: 'native',
      id: String(stack.thread.id),
      label: stack.thread.name,
      state: stack === crashed ? 'Crashed' : 'Native',
      stateText: stack === crashed ? 'crashed' : 'in native code',
      crashed: stack === crashed,
      ...endingOf(stack.rawFrames, stack.end, native, system),
      ...(stack.end === 'complete' && shadow.cutOf(stack)),
      depth: own.length,
      stack: stacks.intern(own),
      address: 0,
      idle: isIdle(stack.thread) && stack !== crashed && !own.toColumn().some(isProgram),
    };
  });
  const used = new Set(native.rawFrames.flatMap(({ image }) => image ?? []));
  return {
    frames,
    stacks: stacks.build(),
    threads: [...others, ...natives],
    crash,
    modules: moduleRows(images, used, system),
    warnings: [...moduleWarnings(images, used, system, scheduled.length > 0), ...shadow.warnings],
  };
}
