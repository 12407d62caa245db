// What makes two dumps alike when neither crashed: a cycle of locks, or else where their threads are.
import { code } from '../../../shared/text/names.ts';
import { analyseLockWaits } from '../../analysis/deadlocks.ts';
import { stackPlace } from '../../analysis/stack-places.ts';
import type { FrameRecord, ThreadDump } from '../../models/stacks.ts';
import {
  callsOf,
  distinct,
  functionMark,
  isProgram,
  listOf,
  placeMark,
  placeText,
  type Sign,
} from './sign.ts';

const ONE_MOMENT = 'A dump shows one moment, so this does not say that the program hung.';
const NOT_TRACED =
  'Deadlocks that only the heap shows were not looked for: the summary of one dump does that.';
const NO_PLACE = 'No frame of the program’s was found, so these dumps may have nothing in common.';

interface Placed {
  thread: number;
  from: FrameRecord;
}

/** Those of the threads that have a frame of the program's, with the one that stands for their stack. */
function placed(dump: ThreadDump, threads: number[]): Placed[] {
  const byStack = new Map(threads.toReversed().map((thread) => [dump.threads[thread].stack, thread]));
  return [...byStack].flatMap(([stack, thread]) => {
    const named = stackPlace(dump.stacks, dump.frames, stack)?.frame;
    const from =
      named && isProgram(named) ? named : callsOf(dump, thread).find(({ frame }) => isProgram(frame))?.frame;
    return from ? [{ thread, from }] : [];
  });
}

/** Null without a cycle. Threads that only wait behind one do not count. */
export function deadlockSign(dump: ThreadDump): Sign | null {
  if (!dump.threads.some(({ lockWait }) => lockWait)) return null;
  const cycle = analyseLockWaits(dump.threads).threadWaits.filter(({ inCycle }) => inCycle);
  if (cycle.length === 0) return null;
  const members = placed(
    dump,
    cycle.map(({ thread }) => thread),
  );
  const places = distinct(members, ({ from }) => placeMark(dump, from));
  const texts = [...places.values()].map(({ from }) => placeText(from));
  return {
    kind: 'deadlock',
    title: texts.length > 0 ? `Deadlock in ${listOf(texts)}` : 'Deadlock',
    caveat: texts.length > 0 ? null : NO_PLACE,
    marks: [...places.keys()],
    shown: places.size > 0 ? [...places.values()] : [{ thread: cycle[0].thread }],
  };
}

/** It goes by functions, since a thread that runs is at another line in each dump. How many threads are in each does not count. */
export function liveSign(dump: ThreadDump): Sign {
  const busy = [...dump.threads.keys()].filter((thread) => !dump.threads[thread].idle);
  const places = distinct(placed(dump, busy), ({ from }) => functionMark(dump, from));
  const names = [...places.values()].map(({ from }) => code(from.name));
  const hasOwnThreads = dump.threads.some(({ kind }) => kind !== 'native');
  const caveats = [names.length > 0 ? ONE_MOMENT : NO_PLACE, ...(hasOwnThreads ? [NOT_TRACED] : [])];
  return {
    kind: 'no-crash',
    title: `No crash recorded${names.length > 0 ? `; threads in ${listOf(names)}` : ''}`,
    caveat: caveats.join(' '),
    marks: [...places.keys()],
    shown: places.size > 0 ? [...places.values()] : busy.slice(0, 1).map((thread) => ({ thread })),
  };
}
