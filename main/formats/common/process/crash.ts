// Why a process died, and which thread and frame that is blamed on.
import { isInterpreted } from '../../../models/frames.ts';
import type { CrashRecord } from '../../../models/stacks.ts';
import { diagnoseLibraryAbort } from './crash/abort-message.ts';
import { blame } from './crash/blame.ts';
import { diagnoseException, diagnosePureCall } from './crash/exception.ts';
import type { Origin } from './crash/origin.ts';
import { diagnosePanic } from './crash/panic.ts';
import type { Diagnosis, Scene, SceneFrame } from './crash/scene.ts';
import { diagnoseOverflow } from './crash/stack-overflow.ts';
import type { NativeStack } from './native-stacks.ts';
import type { NativeThreads } from './native-threads.ts';

/** A cause shows in the innermost frames, and a stack that has overflowed can have millions. */
const MAX_RAW_FRAMES = 256;

function sceneFrames(
  { frames, symbolicated }: NativeThreads,
  stack: NativeStack,
  start: number,
): SceneFrame[] {
  const pointers = stack.stackPointers();
  const { firstFrame } = symbolicated;
  return [...stack.rawFrames.subarray(start, start + MAX_RAW_FRAMES)].flatMap((raw, at) => {
    const range = { start: pointers[start + at], end: pointers[start + at + 1] ?? NaN };
    return frames
      .slice(firstFrame[raw], firstFrame[raw + 1])
      .map((frame, inner) => ({ ...frame, index: firstFrame[raw] + inner, stack: range }));
  });
}

/** The native code that called an interpreter is not to blame for what the interpreted program did. */
function insideInterpreter({ frames, threads }: NativeThreads, stack: NativeStack, scene: Scene): Scene {
  const merged = threads.find((thread) => thread.stack === stack)?.frames ?? new Int32Array(0);
  const start = merged.indexOf(scene.frames.at(0)?.index ?? -1);
  const count = merged.subarray(Math.max(0, start)).findIndex((frame) => isInterpreted(frames[frame]));
  return start >= 0 && count > 0 ? { ...scene, frames: scene.frames.slice(0, count) } : scene;
}

function diagnose(scene: Scene): Diagnosis | null {
  if (scene.dump.system !== 'Linux') return null;
  if (scene.signal.signal !== 'SIGABRT') return diagnoseOverflow(scene);
  return (
    diagnoseLibraryAbort(scene) ?? diagnosePanic(scene) ?? diagnosePureCall(scene) ?? diagnoseException(scene)
  );
}

export function readCrash(process: NativeThreads, origin: Origin | null): CrashRecord | null {
  if (!origin) return null;
  const { signal, stack, start, endedBy, isFromOutside } = origin;
  const bare: CrashRecord = {
    signal: signal.signal,
    cause: signal.cause,
    isCauseGuess: false,
    meaning: signal.meaning,
    faultAddress: signal.faultAddress,
    message: null,
    whyNoMessage: null,
    exceptionType: null,
    panicPlace: null,
    functionPlace: null,
    endedBy,
    isInHandler: false,
    thread: process.threads.find((thread) => thread.stack === stack)?.index ?? null,
    frame: null,
    through: null,
  };
  if (isFromOutside) return { ...bare, cause: 'outside', meaning: 'another process sent the signal' };
  if (!stack) return bare;

  const { dump, target } = process;
  const all = sceneFrames(process, stack, start);
  // What a handler of some other signal interrupted had no part in it.
  const trampoline = all.findIndex(({ type }) => type === 'SIGNAL');
  const frames = trampoline > 0 ? all.slice(0, trampoline) : all;
  const scene = { dump, target, signal, thread: stack.thread, frames };
  const { reporting = 0, ...said }: Diagnosis = diagnose(scene) ?? bare;
  const { frame, through } = blame(insideInterpreter(process, stack, scene), said.cause, reporting);
  // Clang gives the check of a guard no line.
  const lacksLine = said.cause === 'stack-smashing' && frame?.location === null;
  return {
    ...bare,
    ...said,
    functionPlace: lacksLine ? process.symbolicated.entryLocation(frame.index) : null,
    isInHandler: trampoline > 0,
    frame: frame?.index ?? null,
    through: through?.index ?? null,
  };
}
