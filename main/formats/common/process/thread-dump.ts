// Joins what the unwinder and the runtimes each know of a process's threads.
import {
  type FrameRecord,
  StackBuilder,
  type ThreadDump,
  type ThreadRecord,
} from '../../../models/stacks.ts';
import type { NativeSide } from '../../../runtimes/runtime.ts';
import type { NativeThread, Target } from '../../../target/target.ts';
import type { Plan } from '../../../unwind/walk.ts';
import { readCrash } from './crash.ts';
import { faultHandledOn, findOrigin, hostName } from './crash/origin.ts';
import { withRuntimeCrash } from './crash/runtime-crash.ts';
import type { NamedModels, ProcessDump } from './dump.ts';
import { endedAtMain, endingOf } from './endings.ts';
import type { Image } from './image.ts';
import { moduleRows, moduleWarnings } from './module-report.ts';
import { codeMapOf, type NativeStack, walkThreads } from './native-stacks.ts';
import { readNativeStates } from './native-states.ts';
import { ShadowFrames } from './shadow-frames.ts';
import { SymbolicatedFrames } from './symbolicate.ts';

/** A runtime numbers its threads from 0. */
function shifted(thread: ThreadRecord, by: number): ThreadRecord {
  const { lockWait } = thread;
  return typeof lockWait?.holder === 'number'
    ? { ...thread, lockWait: { ...lockWait, holder: lockWait.holder + by } }
    : thread;
}

export function readThreadDump(
  dump: ProcessDump,
  target: Target,
  images: Image[],
  plans: Plan[],
  runtimes: NamedModels[],
): ThreadDump {
  const { system } = dump;
  const walked = walkThreads(target, codeMapOf(target, images), plans);
  const frames: FrameRecord[] = [];
  const stacks = new StackBuilder();
  const native = new SymbolicatedFrames(walked.rawFrames, images, frames);
  const shadow = new ShadowFrames(
    runtimes,
    images.map(({ name }) => name),
    frames,
  );
  const process = { dump, target, frames, symbolicated: native };
  const nativeStacks = walked.stacks.map((stack) => endedAtMain(process, stack));
  const origin = findOrigin(process, nativeStacks);
  const crashed = origin?.stack;

  const stackOf = new Map(nativeStacks.map((stack) => [stack.thread, stack]));
  const side: NativeSide = {
    frames,
    stacks,
    crashed: (!origin?.isFromOutside && crashed?.thread) || null,
    stackPointersOf: (thread) => stackOf.get(thread)?.stackPointers() ?? [],
    functionOf: (thread, frame) => hostName(process, (stackOf.get(thread) as NativeStack).rawFrames[frame]),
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
  const others = scheduled.reduce<ThreadRecord[]>(
    (before, { threads }) =>
      before.concat(before.length > 0 ? threads.map((own) => shifted(own, before.length)) : threads),
    [],
  );
  const isIdle = (thread: NativeThread): boolean =>
    scheduled.length > 0 && !scheduled.some(({ busy }) => busy.has(thread));

  const lists = nativeStacks.map((stack) => shadow.framesOf(stack, native));
  const threads = nativeStacks.map((stack, at) => ({
    index: others.length + at,
    stack,
    frames: lists[at].toColumn(),
  }));
  const named = { ...process, threads };
  const [crash, states] = [readCrash(named, origin), readNativeStates(named, shadow)];
  const isProgram = (frame: number): boolean =>
    frames[frame].category !== 'runtime' && frames[frame].location !== null;
  const natives = nativeStacks.map((stack, at): ThreadRecord => {
    const own = lists[at];
    const handling = stack === crashed ? null : faultHandledOn(stack, named);
    return {
      kind: 'native',
      id: String(stack.thread.id),
      ...states[at],
      ...(stack === crashed && { state: 'Crashed', stateText: 'crashed', lockWait: null }),
      crashed: stack === crashed,
      ...endingOf(stack.rawFrames, stack.end, native, system),
      ...(stack.end === 'complete' && shadow.cutOf(stack)),
      ...(handling && { handling }),
      depth: own.length,
      stack: stacks.intern(own),
      address: shadow.ownOf(stack)?.address ?? 0,
      idle: isIdle(stack.thread) && stack !== crashed && !own.toColumn().some(isProgram),
    };
  });
  const used = new Set<Image>();
  for (const stack of nativeStacks) {
    for (const raw of stack.rawFrames) {
      const { image } = native.rawFrames[raw];
      if (image) used.add(image);
    }
  }
  const built = stacks.build();
  return {
    frames,
    stacks: built,
    threads: [...others, ...natives],
    crash: crash && withRuntimeCrash(crash, scheduled, built, frames),
    modules: moduleRows(images, used, system),
    warnings: [...moduleWarnings(images, used, system, scheduled.length > 0), ...shadow.warnings],
  };
}
