// Picks processes and threads out of text, and passes over whatever else surrounds them.
import type { ByteSource } from '../../io/input-file.ts';
import { linesOf } from '../../io/lines.ts';
import * as syntax from './syntax.ts';

/** Longer lines list class loaders or libraries. */
const MAX_LINE_LENGTH = 8192;

export interface DumpedProcess {
  id: string | null;
  name: string | null;
  time: string | null;
  threads: DumpedThread[];
}

export interface DumpedThread {
  name: string;
  /** ART's own number, by which a lock names its holder. Null if it is not attached to ART. */
  number: string | null;
  kernelId: string | null;
  state: string | null;
  /** Innermost first. */
  frames: { line: string; locks: Lock[] }[];
  /** The text stops in the middle of it. */
  isCut: boolean;
  /** Nothing follows its heading, as when the Play Console shows it folded. */
  isBare: boolean;
}

export interface Lock {
  verb: 'locked' | 'waiting to lock' | 'waiting on' | 'sleeping on';
  object: { id: string; name: string } | null;
  holder: string | null;
}

function threadOf([, name, rest]: RegExpExecArray): DumpedThread {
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

function lockOf([, verb, rest]: RegExpExecArray): Lock {
  const object = syntax.LOCK_OBJECT.exec(rest);
  return {
    verb: verb as Lock['verb'],
    object: object && { id: object[1], name: object.at(2) ?? 'object' },
    holder: syntax.LOCK_HOLDER.exec(rest)?.[1] ?? null,
  };
}

/** Says whether the line was one of a thread's. */
function addLine(thread: DumpedThread, line: string): boolean {
  const lock = syntax.LOCK.exec(line);
  if (lock) thread.frames.at(-1)?.locks.push(lockOf(lock));
  else if (line.startsWith('|')) thread.kernelId ??= syntax.KERNEL_ID.exec(line)?.[1] ?? null;
  else if (syntax.JAVA_FRAME.test(line) || syntax.NATIVE_FRAME.test(line))
    thread.frames.push({ line, locks: [] });
  else if (!syntax.ASIDE.test(line)) return line === '';
  thread.isBare = false;
  return true;
}

/** The Play Console gives a short heading of its own before each of ART's. */
const isTitleOf = (title: DumpedThread | undefined, { name, number }: DumpedThread): boolean =>
  title !== undefined && title.isBare && title.name === name && title.number === number;

export function parseDump(file: ByteSource): DumpedProcess[] {
  const processes: DumpedProcess[] = [];
  const begin = (id: string | null, time: string | null): DumpedProcess =>
    processes[processes.push({ id, time, name: null, threads: [] }) - 1];
  let process: DumpedProcess | null = null;
  let thread: DumpedThread | null = null;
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
