// The one frame that stands for a stack, and how far it can be trusted.
import type { PlaceRole } from '../../shared/contract.ts';
import type { SourceLocation } from '../../shared/source/location.ts';
import { isInterpreted } from '../models/frames.ts';
import {
  type CrashRecord,
  type FrameRecord,
  NO_STACK,
  type Stacks,
  type ThreadRecord,
} from '../models/stacks.ts';

export interface StackPlace {
  entry: number;
  /** For a handler, with the handler's name and line. */
  frame: FrameRecord;
  role: PlaceRole;
  /** The innermost frame of the program's, if that has no line and another name. */
  inner: FrameRecord | null;
  /** The walk reached it by a guess. */
  isGuess: boolean;
}

/**
 * The innermost frame or handler with a source line, the program's first; failing that, with a name from the program.
 * Lines that `isSkipped` are passed over.
 */
export function stackPlace(
  { parent, frame }: Stacks,
  frames: FrameRecord[],
  stack: number,
  isSkipped: (line: SourceLocation) => boolean = () => false,
): StackPlace | null {
  let [handler, lined, named]: (StackPlace | null)[] = [null, null, null];
  let inner: FrameRecord | null = null;
  let [isInnermost, isGuess] = [true, false];
  for (let entry = stack; entry !== NO_STACK; entry = parent[entry]) {
    const own = frames[frame[entry]];
    const line = own.location ?? own.handler?.location;
    if (own.isDeclaration || (line && isSkipped(line))) {
      isInnermost = false;
      continue;
    }
    const isProgram = own.category !== 'runtime';
    isGuess ||= own.method === 'scan';
    const place: StackPlace = { entry, frame: own, role: 'nearest', inner: null, isGuess };
    if (own.location && isProgram) {
      // A function's own line says more than that of its handler.
      if (handler && handler.frame.name !== own.name) return handler;
      // A Haskell frame has the line of what is to be done next, which may follow the line that waits.
      const role = !isInnermost ? 'nearest' : own.kind === 'haskell' ? 'resumes' : 'innermost';
      return { ...place, role, inner: inner?.name === own.name ? null : inner };
    }
    if (own.handler) {
      const { name, location } = own.handler;
      handler ??= {
        ...place,
        role: 'handler',
        frame: { ...own, name, fullName: name, location, category: 'frame' },
      };
    }
    // Among a library's lines, an interpreter's own say least.
    if (own.location && (!lined || (isInterpreted(own) && !isInterpreted(lined.frame)))) lined = place;
    if (isProgram && own.function !== null) named ??= place;
    // Of Haskell code, only the program's own has provenance entries.
    if (own.method === 'ipe' && isProgram && !own.name.startsWith('code in ')) inner ??= own;
    isInnermost &&= !isProgram;
  }
  return handler ?? lined ?? named;
}

/** Whether the name of the faulting frame, or any step of the walk to it, was guessed. */
export function isCrashGuessed(
  { parent, frame }: Stacks,
  frames: FrameRecord[],
  threads: ThreadRecord[],
  crash: CrashRecord,
): boolean {
  if (crash.frame === null || crash.thread === null) return false;
  const { stack, end } = threads[crash.thread];
  for (let entry = stack; entry !== NO_STACK; entry = parent[entry]) {
    const { method } = frames[frame[entry]];
    // Past a module without its file, a frame pointer may have skipped the real caller.
    if (method === 'scan' || (method === 'frame-pointer' && end === 'missing-module')) return true;
    if (frame[entry] === crash.frame) break;
  }
  return frames[crash.frame].approximate;
}
