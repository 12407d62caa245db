// What makes two dumps alike when no code is to blame for their end: a cycle of locks, or else where their threads are.
import { code } from '../../../shared/text/names.ts';
import { analyseLockWaits } from '../../analysis/lock-waits.ts';
import { stackPlace } from '../../analysis/stack-places.ts';
import type { FrameRecord, ThreadDump } from '../../models/stacks.ts';
import { callSite } from './call-site.ts';
import {
  type Call,
  callsOf,
  distinct,
  functionMark,
  innermostMark,
  isProgram,
  listOf,
  MIXED_WITH_LIBC,
  type Sign,
} from './sign.ts';

const ONE_MOMENT = 'A dump shows one moment, so it does not say whether the program hung.';
const NOT_TRACED =
  'Deadlocks that only the heap shows were not looked for: the summary of one dump does that.';
const NO_PLACE = 'No frame of the program’s was found, so these dumps may have nothing in common.';

interface Placed {
  thread: number;
  from: FrameRecord;
  calls: Call[];
  /** In a static program without lines, `from` may be the C library's. This then marks the frames around it. */
  vagueMark: string;
}

/** Those of the threads that have a frame of the program's, with the one that stands for their stack. */
function placed(dump: ThreadDump, threads: number[]): Placed[] {
  const byStack = new Map(threads.toReversed().map((thread) => [dump.threads[thread].stack, thread]));
  return [...byStack].flatMap(([stack, thread]) => {
    const named = stackPlace(dump.stacks, dump.frames, stack)?.frame;
    const calls = callsOf(dump, thread);
    const from = named && isProgram(named) ? named : calls.find(({ frame }) => isProgram(frame))?.frame;
    if (!from) return [];
    const isStatic = from.kind === 'native' && calls.every(({ frame }) => frame.module === from.module);
    return [{ thread, from, calls, vagueMark: isStatic && !from.location ? innermostMark(dump, calls) : '' }];
  });
}

function doubtAbout(members: Placed[]): string | null {
  if (members.length === 0) return NO_PLACE;
  return members.some(({ vagueMark }) => vagueMark) ? MIXED_WITH_LIBC : null;
}

/** Null if no thread is known to be stuck for good. Those that only wait behind such threads do not count. */
function deadlockSign(dump: ThreadDump): Sign | null {
  const stuck = analyseLockWaits(dump.threads).filter(({ deadlock }) => deadlock !== null);
  const cycle = stuck.filter(({ inCycle }) => inCycle);
  const heads = cycle.length > 0 ? cycle : stuck.filter(({ waitsFor }) => waitsFor.length === 0);
  if (heads.length === 0) return null;
  const members = placed(
    dump,
    heads.map(({ thread }) => thread),
  );
  const sites = members.map((one) => ({ ...one, ...callSite(dump, one.calls, one.from) }));
  const places = distinct(sites, ({ mark, vagueMark }) => mark + vagueMark);
  const texts = [...new Set(places.values().map(({ text }) => text))];
  const what = cycle.length > 0 ? 'Deadlock' : 'A wait for a lock whose holder is gone';
  return {
    kind: 'deadlock',
    title: texts.length > 0 ? `${what}, with threads in ${listOf(texts)}` : what,
    caveat: doubtAbout(members),
    marks: [...places.keys()],
    shown: places.size > 0 ? [...places.values()] : [{ thread: heads[0].thread }],
  };
}

/**
 * For a process that was dumped alive, or that another one ended. It goes by functions, since a thread that runs
 * is at another line in each dump.
 */
export function liveSign(dump: ThreadDump): Sign {
  const deadlock = deadlockSign(dump);
  if (deadlock) return deadlock;
  const busy = [...dump.threads.keys()].filter((thread) => !dump.threads[thread].idle);
  const members = placed(dump, busy);
  const places = distinct(members, ({ from, vagueMark }) => functionMark(dump, from) + vagueMark);
  const names = [...new Set(places.values().map(({ from }) => code(from.name)))];
  const hasOwnThreads = dump.threads.some(({ kind }) => kind !== 'native');
  const caveats = [ONE_MOMENT, doubtAbout(members), hasOwnThreads && NOT_TRACED];
  const what = dump.crash
    ? `${dump.crash.signal}${dump.crash.isCauseGuess ? ', probably' : ''} from outside`
    : 'No crash recorded';
  return {
    kind: dump.crash ? 'signalled' : 'no-crash',
    title: names.length > 0 ? `${what}, with threads in ${listOf(names)}` : what,
    caveat: caveats.filter(Boolean).join(' '),
    marks: [...places.keys()],
    shown: places.size > 0 ? [...places.values()] : busy.slice(0, 1).map((thread) => ({ thread })),
  };
}
