// Picks Android's processes and threads out of text, and passes over whatever else surrounds them.
import { InputError } from '../../../../shared/input/problems.ts';
import { plural } from '../../../../shared/text/format.ts';
import type { ByteSource } from '../../../io/input-file.ts';
import { linesOf } from '../../../io/lines.ts';
import { type Dump, type DumpedThread, FramePool, isOwn, WHOLE_STACK } from '../dump.ts';
import { MAX_LINE_LENGTH } from '../log-lines.ts';
import * as syntax from './android-syntax.ts';
import { JAVA_FRAME, NATIVE_FRAME } from './frames.ts';
import { framesOf, type JavaThread, lockOf, lockWaitsOf, wantedBy } from './locks.ts';

interface AndroidProcess {
  id: string | null;
  name: string | null;
  time: string | null;
  threads: AndroidThread[];
}

interface AndroidThread extends JavaThread {
  kernelId: string | null;
  /** The text stops in the middle of it. */
  isCut: boolean;
  /** Nothing follows its heading, as when the Play Console shows it folded. */
  isBare: boolean;
}

/** By ART's names and Dalvik's. */
const STATE_TEXTS = new Map(
  Object.entries({
    runnable: 'runnable',
    running: 'runnable',
    native: 'in native code',
    blocked: 'waiting for a monitor',
    monitor: 'waiting for a monitor',
    waiting: 'waiting',
    wait: 'waiting',
    timedwaiting: 'waiting with a timeout',
    timed_wait: 'waiting with a timeout',
    sleeping: 'sleeping',
    suspended: 'suspended',
    starting: 'starting',
    initializing: 'starting',
    terminated: 'finished',
    zombie: 'finished',
    vmwait: 'waiting inside the runtime',
    unknown: 'in no recorded state',
  }),
);

function threadOf([, name, rest]: RegExpExecArray): AndroidThread {
  const [, number = null, state = null] = syntax.THREAD_NUMBER.exec(rest) ?? [];
  return {
    name,
    number,
    state: state?.replace(' ', '') ?? null,
    kernelId: syntax.KERNEL_ID.exec(rest)?.[1] ?? null,
    frames: [],
    isCut: false,
    isBare: true,
  };
}

/** Says whether the line was one of a thread's. */
function addLine(thread: AndroidThread, line: string): boolean {
  const lock = lockOf(line);
  if (lock) thread.frames.at(-1)?.locks.push(lock);
  else if (line.startsWith('|')) thread.kernelId ??= syntax.KERNEL_ID.exec(line)?.[1] ?? null;
  else if (JAVA_FRAME.test(line) || NATIVE_FRAME.test(line)) thread.frames.push({ line, locks: [] });
  else if (!syntax.ASIDE.test(line)) return line === '';
  thread.isBare = false;
  return true;
}

/** The Play Console gives a short heading of its own before each of ART's. */
const isTitleOf = (title: AndroidThread | undefined, { name, number }: AndroidThread): boolean =>
  title !== undefined && title.isBare && title.name === name && title.number === number;

function parseDump(file: ByteSource): AndroidProcess[] {
  const processes: AndroidProcess[] = [];
  const begin = (id: string | null, time: string | null): AndroidProcess =>
    processes[processes.push({ id, time, name: null, threads: [] }) - 1];
  let process: AndroidProcess | null = null;
  let thread: AndroidThread | null = null;
  /** In a log, other programs' lines can come between a thread's own. */
  let writer: string | null = null;
  for (const { text } of linesOf(file)) {
    if (text.length > MAX_LINE_LENGTH) continue;
    const { line, source } = syntax.splitLogLine(text);
    const start = syntax.PROCESS_START.exec(line);
    const heading = syntax.THREAD.exec(line);
    if (start) {
      process = begin(start[1], start[2]);
      thread = null;
    } else if (heading) {
      thread = threadOf(heading);
      writer = source;
      if (isTitleOf(process?.threads.at(-1), thread)) process?.threads.pop();
      // Without headings, only a second main thread shows that another process has begun.
      const isAnother =
        thread.number === '1' && process?.id === null && process.threads.some(({ number }) => number === '1');
      if (!process || isAnother) process = begin(null, null);
      process.threads.push(thread);
    } else if (syntax.PROCESS_END.test(line)) process = thread = null;
    else if (thread && source === writer && !addLine(thread, line)) thread = null;
    else if (process && !thread) process.name ??= syntax.COMMAND.exec(line)?.[1] ?? null;
  }
  const unfinished = process?.id ? process.threads.at(-1) : undefined;
  if (unfinished) unfinished.isCut = true;
  return processes.filter(({ threads }) => threads.length > 0);
}

function endingOf({ isCut, isBare }: AndroidThread): Pick<DumpedThread, 'end' | 'cutReason'> {
  if (isCut) return { end: 'truncated', cutReason: 'the text stops before the end of its process' };
  if (isBare) return { end: 'not-recorded', cutReason: 'the text has only its heading' };
  return WHOLE_STACK;
}

/** Tells apart the threads of several processes, and of several dumps of one. */
function suffixes(processes: AndroidProcess[]): string[] {
  const nameOf = ({ name, id }: AndroidProcess, at: number): string => name ?? `process ${id ?? at + 1}`;
  const byName = Map.groupBy(processes, nameOf);
  return processes.map((process, at) => {
    const name = nameOf(process, at);
    const time = byName.get(name)?.length === 1 ? undefined : /\d\d:\d\d:\d\d/.exec(process.time ?? '')?.[0];
    return processes.length === 1 ? '' : ` (${name}${time ? ` at ${time}` : ''})`;
  });
}

export function readAndroid(file: ByteSource): Dump {
  const processes = parseDump(file);
  if (processes.length === 0)
    throw new InputError(
      'it is Android’s text, but holds no thread dump. Those are in /data/anr, and in a bug report’s FS/data/anr.',
    );
  const [pool, suffix] = [new FramePool(), suffixes(processes)];
  const threads: DumpedThread[] = [];
  let absentHolder: string | undefined;
  processes.forEach((process, at) => {
    const waits = lockWaitsOf(process.threads, threads.length);
    process.threads.forEach((thread, index) => {
      const state = thread.state ?? (thread.number === null ? 'Native' : 'Unknown');
      const [frames, lockWait, named] = [framesOf(thread, pool), waits[index], wantedBy(thread)?.holder];
      if (named && named !== thread.number && lockWait?.holder === null) absentHolder ??= named;
      threads.push({
        kind: thread.number === null ? 'native' : 'java',
        id: thread.kernelId ?? thread.number ?? String(threads.length + 1),
        label: thread.name + suffix[at],
        state,
        stateText: STATE_TEXTS.get(state.toLowerCase()) ?? `inside the runtime (${state})`,
        crashed: false,
        ...endingOf(thread),
        frames,
        idle: thread.number !== '1' && !lockWait && !frames.some(isOwn),
        lockWait,
      });
    });
  });
  const about = processes.length > 1 ? plural(processes.length, 'process', 'processes') : processes[0].name;
  return {
    facts: ['Android thread dump', ...(about ? [about] : [])],
    threads,
    crash: null,
    warnings: [
      threads.some(({ end }) => end === 'truncated') &&
        'The dump stops in the middle of a process, so threads may be missing.',
      absentHolder !== undefined &&
        `A thread waits for a lock whose holder (tid=${absentHolder}) is not in the text, so a deadlock cannot be ruled out. Copy all of the threads.`,
    ],
  };
}
