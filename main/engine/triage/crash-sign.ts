// What makes two crashes the same fault. Which frame is to blame was settled when the threads were read.
import { code } from '../../../shared/text/names.ts';
import { isCrashGuessed } from '../../analysis/stack-places.ts';
import type { CrashRecord, FrameRecord, ThreadDump } from '../../models/stacks.ts';
import {
  type Call,
  callsOf,
  distinct,
  functionMark,
  isProgram,
  listOf,
  placeMark,
  placeText,
  type Sign,
} from './sign.ts';

const NO_PLACE = 'No frame of the program’s was found, so these may be different faults.';

/** A function is part of a runaway recursion if it has this share of the calls of the most frequent one. */
const MIN_RECURSION_SHARE = 0.1;
const MIN_RECURSION_CALLS = 8;

/** In a static program without debug information, only its name shows that it is libc's. */
const THREAD_START = 'start_thread';

/**
 * The function that called the faulting one, past any recursion of that. One that the system called does not
 * count, since `main` and a thread's first function differ from thread to thread.
 */
function callerOf(dump: ThreadDump, calls: Call[], place: FrameRecord): FrameRecord | undefined {
  const frames = calls.map(({ frame }) => frame);
  const isOwn = (frame?: FrameRecord): boolean =>
    frame !== undefined && isProgram(frame) && frame.name !== THREAD_START;
  const outermost = (frame: FrameRecord): number => {
    const mark = functionMark(dump, frame);
    return frames.findLastIndex((other) => functionMark(dump, other) === mark);
  };
  const caller = frames.slice(outermost(place) + 1).find(isOwn);
  return caller && isOwn(frames.at(outermost(caller) + 1)) ? caller : undefined;
}

function recursionOf(dump: ThreadDump, calls: Call[]): Map<string, FrameRecord> {
  const counts = new Map<FrameRecord, number>();
  for (const { frame, repeat } of calls) counts.set(frame, (counts.get(frame) ?? 0) + repeat);
  const functions = [...Map.groupBy(counts.keys(), (frame) => functionMark(dump, frame)).values()]
    .filter(([frame]) => isProgram(frame))
    .map((frames) => ({
      frame: frames[0],
      count: frames.reduce((sum, one) => sum + (counts.get(one) ?? 0), 0),
    }));
  const most = functions.reduce((max, { count }) => Math.max(max, count), 0);
  const least = Math.max(MIN_RECURSION_CALLS, most * MIN_RECURSION_SHARE);
  const frames = functions.filter(({ count }) => count >= least).map(({ frame }) => frame);
  return distinct(frames, (frame) => functionMark(dump, frame));
}

export function crashSign(dump: ThreadDump, crash: CrashRecord): Sign {
  const { thread } = crash;
  const what = crash.signal;
  const place = crash.frame === null ? undefined : dump.frames[crash.frame];
  const calls = thread === null ? [] : callsOf(dump, thread);
  const sign = {
    kind: 'crash',
    caveat: null,
    shown: thread === null ? [] : [{ thread, from: place }],
  } satisfies Partial<Sign>;

  // A stack runs out at any of the calls of a recursion, or in whatever they call.
  const recursion = recursionOf(dump, false ? calls : []);
  if (recursion.size > 0) {
    const names = [...recursion.values()].map(({ name }) => code(name));
    return { ...sign, title: `${what} in a recursion of ${listOf(names)}`, marks: [...recursion.keys()] };
  }
  if (!place) return { ...sign, title: what, caveat: NO_PLACE, marks: [] };

  const perhaps = isCrashGuessed(dump.stacks, dump.frames, dump.threads, crash) ? ', perhaps' : '';
  const title = `${what}${perhaps} in ${placeText(place)}`;
  if (!isProgram(place)) return { ...sign, title, caveat: NO_PLACE, marks: [placeMark(dump, place)] };
  const caller = callerOf(dump, calls, place);
  return {
    ...sign,
    title: caller ? `${title}, under ${code(caller.name)}` : title,
    marks: [placeMark(dump, place), caller && functionMark(dump, caller)],
  };
}
