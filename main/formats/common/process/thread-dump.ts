// Joins what the unwinder and a runtime each know of a process's threads.
import {
  type CrashRecord,
  type FrameRecord,
  StackBuilder,
  type ThreadDump,
  type ThreadRecord,
} from '../../../models/stacks.ts';
import { foreignCalls } from '../../../runtimes/ghc/core/foreign-calls.ts';
import type { GhcProcess } from '../../../runtimes/ghc/process.ts';
import { type NativePart, readThreads } from '../../../runtimes/ghc/threads.ts';
import type { Tso } from '../../../runtimes/ghc/tso.ts';
import type { Target } from '../../../target/target.ts';
import type { Plan } from '../../../unwind/walk.ts';
import type { FatalSignal, ProcessDump } from './dump.ts';
import { endingOf } from './endings.ts';
import type { Image } from './image.ts';
import { moduleRows, moduleWarnings } from './module-report.ts';
import { SymbolicatedFrames } from './symbolicate.ts';
import { codeMapOf, type NativeStack, walkThreads } from './native-stacks.ts';
import { ShadowFrames } from './shadow-frames.ts';

/** The C frames of one foreign call: they end at the Haskell code that made it. */
function placesOfCall(
  stack: NativeStack,
  native: SymbolicatedFrames,
  skipped: number,
  isSafe: boolean,
): { places: Int32Array; isWhole: boolean } {
  const runs = [...stack.places.keys()].filter((at) => native.places[stack.places[at]].method === 'stg-run');
  const start = skipped === 0 ? 0 : (runs[skipped - 1] ?? stack.places.length);
  const end = runs.at(skipped);
  if (end === undefined) return { places: stack.places.subarray(start), isWhole: false };
  // A safe call leaves a frame on the Haskell stack. Of an unsafe call's caller, this is the only trace.
  return { places: stack.places.subarray(start, isSafe || end === 1 ? end - 1 : end), isWhole: true };
}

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
  ghc: GhcProcess | null,
): ThreadDump {
  const { fatalSignal, system } = dump;
  const walked = walkThreads(target, codeMapOf(target, images), plans);
  const frames: FrameRecord[] = [];
  const stacks = new StackBuilder();
  const native = new SymbolicatedFrames(walked.places, images, frames);
  const shadow = new ShadowFrames(
    target,
    images.map(({ name }) => name),
    frames,
  );
  const crashed = walked.stacks.find(({ thread }) => thread.id === fatalSignal?.threadId);

  const calls = ghc && foreignCalls(target, ghc);
  const stackOf = new Map(walked.stacks.map((stack) => [stack.thread, stack]));
  const nativePart = (tso: Tso): NativePart | null => {
    const call = calls?.get(tso);
    const stack = call && stackOf.get(call.thread);
    if (!call || !stack) return null;
    const { places, isWhole } = placesOfCall(stack, native, call.newerCalls, call.isSafe);
    const isCertain = isWhole && stack.end !== 'guessed';
    const ending = endingOf(places, isCertain ? 'complete' : stack.end, native, system);
    return {
      frames: native.framesOf(places).toColumn(),
      crashed: stack === crashed && call.newerCalls === 0,
      end: ending.end,
      cutReason: ending.cutReason && `C frames are missing, as ${ending.cutReason}`,
    };
  };
  const haskell = ghc
    ? readThreads(ghc, frames, stacks, { nativePart, locationAt: (address) => native.locationAt(address) })
    : [];
  const busy = new Set(
    ghc?.threads.flatMap((tso, index) => (haskell[index].idle ? [] : [calls?.get(tso)?.thread])),
  );

  let crash: CrashRecord | null = fatalSignal && { ...fatalSignal, thread: null, frame: null };
  const natives = walked.stacks.map((stack, index): ThreadRecord => {
    const own = shadow.framesOf(stack, native);
    const isProgram = (frame: number): boolean =>
      frames[frame].category !== 'runtime' && frames[frame].location !== null;
    if (fatalSignal && stack === crashed) {
      crash = {
        ...fatalSignal,
        thread: haskell.length + index,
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
      ...endingOf(stack.places, stack.end, native, system),
      ...(stack.end === 'complete' && shadow.cutOf(stack)),
      depth: own.length,
      stack: stacks.intern(own),
      address: 0,
      idle: ghc !== null && stack !== crashed && !busy.has(stack.thread) && !own.toColumn().some(isProgram),
    };
  });
  const used = new Set(native.places.flatMap(({ image }) => image ?? []));
  return {
    frames,
    stacks: stacks.build(),
    threads: [...haskell, ...natives],
    crash,
    modules: moduleRows(images, used, system),
    warnings: [...moduleWarnings(images, used, system, ghc !== null), ...shadow.warnings],
  };
}
