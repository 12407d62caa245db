// What makes two crashes the same fault. Which frame is to blame was settled when the threads were read.
import { callersDoubt } from '../../../shared/text/crashes.ts';
import { code } from '../../../shared/text/names.ts';
import { blameWords, causeName, isFoundLate } from '../../analysis/findings/crash-causes.ts';
import { isCrashGuessed } from '../../analysis/stack-places.ts';
import { isInterpreted } from '../../models/frames.ts';
import type { CrashRecord, FrameRecord, ThreadDump } from '../../models/stacks.ts';
import { callSite } from './call-site.ts';
import {
  type Call,
  callsOf,
  distinct,
  functionMark,
  isProgram,
  listOf,
  innermostMark,
  MIXED_WITH_LIBC,
  type Sign,
} from './sign.ts';

const NO_PLACE = 'No frame of the program’s was found, so these may be different faults.';
const FOUND_LATE = 'The damage may have been done elsewhere, and by more than one fault.';
const SMASHED =
  'The frames outside that function may be false, and more than one fault may overwrite its guard.';

/** A function is part of a runaway recursion if it has this share of the calls of the most frequent one. */
const MIN_RECURSION_SHARE = 0.1;
const MIN_RECURSION_CALLS = 8;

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

function whatHappened(crash: CrashRecord): string {
  const { signal, cause, isCauseGuess } = crash;
  const name = causeName(crash);
  if (name === null)
    return cause === 'null-pointer' && !isCauseGuess ? `${signal} from a null pointer` : signal;
  return isCauseGuess ? `${signal} (perhaps ${name})` : name[0].toUpperCase() + name.slice(1);
}

/** Where no frame can be singled out, the innermost ones and the message are all that tells faults apart. */
function innermostMarks(dump: ThreadDump, calls: Call[], { message }: CrashRecord): unknown[] {
  return [innermostMark(dump, calls), message?.replace(/0x[\da-f]+|\d+/gi, '')];
}

type Place = Pick<Sign, 'caveat' | 'marks'> & { /** Follows what happened. */ where: string };

/** A stack runs out at any of the calls of a recursion, or in whatever they call. */
function overflowPlace(dump: ThreadDump, calls: Call[], crash: CrashRecord): Place | null {
  const recursion = crash.cause === 'stack-overflow' ? recursionOf(dump, calls) : null;
  if (!recursion?.size) return null;
  const names = [...recursion.values()].map(({ name }) => code(name));
  return { where: ` in a recursion of ${listOf(names)}`, caveat: null, marks: [...recursion.keys()] };
}

function blamedPlace(dump: ThreadDump, calls: Call[], crash: CrashRecord): Place {
  const [frame, through] = [crash.frame, crash.through].map((at) => (at === null ? null : dump.frames[at]));
  const script = calls.find((call) => isInterpreted(call.frame) && isProgram(call.frame))?.frame;
  if (script && !(frame && isProgram(frame))) {
    const { text, mark } = callSite(dump, [], script);
    return { where: ` under ${text}`, caveat: null, marks: [mark, frame && functionMark(dump, frame)] };
  }
  if (!frame || !isProgram(frame))
    return { where: '', caveat: NO_PLACE, marks: innermostMarks(dump, calls, crash) };
  // Every abort of a stripped static program ends at one instruction of the C library's.
  if (crash.signal === 'SIGABRT' && frame.function === null && frame === calls[0].frame)
    return { where: '', caveat: MIXED_WITH_LIBC, marks: innermostMarks(dump, calls, crash) };

  const isGuess = isCrashGuessed(dump.stacks, dump.frames, dump.threads, crash);
  const doubt = callersDoubt(crash) && SMASHED;
  const { text, mark } = callSite(dump, doubt ? [] : calls, frame);
  return {
    where: blameWords(crash, isGuess) + text,
    caveat: doubt ?? (isFoundLate(crash) ? FOUND_LATE : null),
    marks: [mark, through && functionMark(dump, through)],
  };
}

export function crashSign(dump: ThreadDump, crash: CrashRecord): Sign {
  const { thread, frame, signal, cause, panicPlace, message } = crash;
  const calls = thread === null ? [] : callsOf(dump, thread);
  const { where, caveat, marks } = overflowPlace(dump, calls, crash) ?? blamedPlace(dump, calls, crash);
  return {
    kind: 'crash',
    title: whatHappened(crash) + where,
    caveat,
    // An assertion's text is the same in every run. Other messages may quote values.
    marks: [signal, cause, marks, panicPlace, cause === 'assertion' && message],
    shown: thread === null ? [] : [{ thread, from: frame === null ? undefined : dump.frames[frame] }],
  };
}
