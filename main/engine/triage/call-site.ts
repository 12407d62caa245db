// A line of the program's, with its caller: different faults often meet in one helper.
import { formatLocation } from '../../../shared/text/format.ts';
import { code } from '../../../shared/text/names.ts';
import { placedName } from '../../../shared/text/threads.ts';
import type { FrameRecord, ThreadDump } from '../../models/stacks.ts';
import { type Call, functionMark, isProgram, placeMark } from './sign.ts';

/** These pass for the program's: libc's in a static program, and those that GCC and Clang put around a lambda. */
const THREAD_START = /^start_thread$|::(?:_FUN|__invoke)$/;

/**
 * The function that called that of `place`, past any recursion of that. One that the system called does not
 * count, since `main` and a thread's first function differ from thread to thread.
 */
function callerOf(dump: ThreadDump, calls: Call[], place: FrameRecord): FrameRecord | undefined {
  const frames = calls.map(({ frame }) => frame);
  const isOwn = (frame?: FrameRecord): boolean =>
    frame !== undefined && isProgram(frame) && !THREAD_START.test(frame.name);
  const outermost = (frame: FrameRecord): number => {
    const mark = functionMark(dump, frame);
    return frames.findLastIndex((other) => functionMark(dump, other) === mark);
  };
  const caller = frames.slice(outermost(place) + 1).find(isOwn);
  return caller && isOwn(frames.at(outermost(caller) + 1)) ? caller : undefined;
}

/** "`load` at crash.c:20". */
function placeText(frame: FrameRecord): string {
  const { location, kind, name, module, address } = frame;
  if (location) return `${code(name)} at ${formatLocation(location)}`;
  if (kind !== 'native') return code(name);
  return frame.function === null ? code(placedName(frame)) : `${code(name)} (${module}+${address})`;
}

export function callSite(
  dump: ThreadDump,
  calls: Call[],
  place: FrameRecord,
): { text: string; mark: string } {
  const caller = callerOf(dump, calls, place);
  const [text, mark] = [placeText(place), placeMark(dump, place)];
  if (!caller) return { text, mark };
  return { text: `${text} under ${code(caller.name)}`, mark: `${mark} ${functionMark(dump, caller)}` };
}
