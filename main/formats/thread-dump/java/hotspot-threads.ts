// HotSpot's threads, from any of its dumps, in the words that its heap dumps get.
import { plural } from '../../../../shared/text/format.ts';
import { NO_STATE } from '../../../../shared/text/threads.ts';
import type { FrameRecord } from '../../../models/stacks.ts';
import { type Dump, type DumpedThread, type FramePool, isOwn, WHOLE_STACK } from '../dump.ts';
import { framesOf, type JavaThread, lockWaitsOf } from './locks.ts';

export interface HotSpotThread extends JavaThread {
  /** It is one of the JVM's own, such as a collector's. */
  isInternal?: boolean;
  /** It runs a virtual thread, and has no state of its own. */
  isCarrier?: boolean;
  isCut?: boolean;
}

export interface HotSpotDump {
  /** `jstack` stops all threads at once. `Thread.dump_to_file` reads one after another, virtual ones too. */
  tool: 'jstack' | 'dump_to_file';
  version: string | null;
  threads: HotSpotThread[];
}

const STATE_TEXTS = new Map(
  Object.entries({
    NEW: 'starting',
    RUNNABLE: 'runnable',
    BLOCKED: 'waiting for a monitor',
    WAITING: 'parked',
    TIMED_WAITING: 'waiting with a timeout',
    TERMINATED: 'finished',
  }),
);

const SLEEP = /^java\.lang\.(?:Virtual)?Thread\.sleep/;
const OBJECT_WAIT = /^java\.lang\.Object\.wait/;
const PARK = /^(?:jdk\.internal\.misc\.Unsafe|sun\.misc\.Unsafe|java\.lang\.VirtualThread)\.park/;
const TIMED_PARK = /\.park(?:Nanos|Until)$/;
/** The JDK starts these once a virtual thread needs them. */
const VIRTUAL_THREAD_HELPER =
  /^(?:VirtualThread-un(?:parker|blocker)|(?:Read|Write)-(?:Poller|Updater)$|MasterPoller$)/;
const VIRTUAL_THREAD_CALL = /\bjava\.lang\.VirtualThread\./;
/** How deep the calls lie that say how a thread waits. */
const WAITING_FRAMES = 6;
/** By default. Nothing marks a stack that is deeper. */
const MAX_DEPTH = 1024;

function stateOf(thread: HotSpotThread, frames: FrameRecord[]): Pick<DumpedThread, 'state' | 'stateText'> {
  if (thread.isInternal) return { state: 'Native', stateText: 'inside the runtime' };
  if (thread.isCarrier) return { state: 'UNKNOWN', stateText: 'carrying a virtual thread' };
  const calls = frames.slice(0, WAITING_FRAMES).map(({ fullName }) => fullName);
  const top = calls.at(0) ?? '';
  // Java 21's `Thread.dump_to_file` gives no states, but these calls have only one.
  const isTimed = SLEEP.test(top) || calls.some((call) => TIMED_PARK.test(call));
  const implied = SLEEP.test(top) || PARK.test(top) ? (isTimed ? 'TIMED_WAITING' : 'WAITING') : 'UNKNOWN';
  const state = thread.state !== null && STATE_TEXTS.has(thread.state) ? thread.state : implied;
  if (state === 'TIMED_WAITING' && calls.some((call) => SLEEP.test(call)))
    return { state, stateText: 'sleeping' };
  if (state === 'WAITING' && OBJECT_WAIT.test(top)) return { state, stateText: 'waiting to be notified' };
  return { state, stateText: STATE_TEXTS.get(state) ?? NO_STATE };
}

function endingOf({ isCut, frames }: HotSpotThread): Pick<DumpedThread, 'end' | 'cutReason'> {
  if (isCut) return { end: 'truncated', cutReason: 'the text stops here' };
  if (frames.length !== MAX_DEPTH) return WHOLE_STACK;
  return { end: 'truncated', cutReason: 'the JVM writes no more frames than -XX:MaxJavaStackTraceDepth' };
}

const showsVirtualThreads = ({ name, isCarrier, frames }: HotSpotThread): boolean =>
  isCarrier ??
  (VIRTUAL_THREAD_HELPER.test(name) || frames.some(({ line }) => VIRTUAL_THREAD_CALL.test(line)));

function warningsOf({ tool, threads: given }: HotSpotDump, threads: DumpedThread[]): Dump['warnings'] {
  const unheld = threads.filter(({ lockWait }) => lockWait?.native?.noHolder === 'unlisted').length;
  if (tool === 'jstack')
    return [
      given.some(({ isCut }) => isCut) && 'The dump stops before its end, so threads may be missing.',
      threads.some(({ servesUnlisted }) => servesUnlisted) &&
        'The program uses virtual threads, which this dump leaves out unless they are running. `jcmd PID Thread.dump_to_file FILE` lists them.',
      unheld > 0 &&
        given.every(({ owned }) => owned === undefined) &&
        `${plural(unheld, 'thread waits', 'threads wait')} for a \`ReentrantLock\`. To see who holds it, take the dump with \`jstack -l\`.`,
    ];
  return [
    given.every(({ state }) => state === null) &&
      'This JDK’s `Thread.dump_to_file` records no states or locks, so no deadlock can be seen. `jstack -l` has those of platform threads.',
    unheld > 0 &&
      `${plural(unheld, 'thread waits', 'threads wait')} for a \`ReentrantLock\` whose holder this dump does not name. \`jstack -l\` names those that are platform threads.`,
    threads.some(({ lockWait }) => typeof lockWait?.holder === 'number') &&
      'The JVM read these threads one after another, so a lock may have changed hands meanwhile. A wait that a second dump shows too is real.',
  ];
}

export function hotSpotDump(dump: HotSpotDump, pool: FramePool): Dump {
  const waits = lockWaitsOf(dump.threads);
  const threads = dump.threads.map((thread, index): DumpedThread => {
    const [frames, lockWait] = [framesOf(thread, pool), waits[index]];
    return {
      kind: thread.isInternal ? 'native' : 'java',
      id: thread.number ?? String(index + 1),
      label: thread.name || null,
      ...stateOf(thread, frames),
      // The JVM calls such a thread runnable.
      ...(lockWait?.kind === 'initialization' && { stateText: 'waiting for a class to be initialized' }),
      crashed: false,
      ...endingOf(thread),
      frames,
      idle: !lockWait && !frames.some(isOwn),
      lockWait,
      ...(dump.tool === 'jstack' && showsVirtualThreads(thread) && { servesUnlisted: true }),
    };
  });
  return {
    facts: ['Java thread dump', ...(dump.version ? [`JVM ${dump.version}`] : [])],
    threads,
    crash: null,
    warnings: warningsOf(dump, threads),
  };
}
