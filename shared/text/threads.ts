import type { Frame, TraceInfo, UnwindMethod } from '../contract.ts';
import { plural } from './format.ts';

/** The `stateText` of a thread whose dump gives none. */
export const NO_STATE = 'in no recorded state';

/** The kinds of thread that people do not call threads. */
const OWN_NOUNS = ['goroutine', 'task'];

export const threadNoun = ({ kind = '' }: { kind?: string }): string =>
  OWN_NOUNS.includes(kind) ? kind : 'thread';

/** The same for the start of a sentence. */
export const threadTitle = (thread: { kind?: string }): string =>
  threadNoun(thread).replace(/^./, (first) => first.toUpperCase());

/** `Thread “auditor”`, or `Thread 12` for one without a label. */
export function threadName(thread: { id: string | number; label: string | null; kind?: string }): string {
  return `${threadTitle(thread)} ${thread.label ? `“${thread.label}”` : thread.id}`;
}

/** The threads of a pool differ only in a number. */
export const poolLabel = (label: string): string => label.replace(/\d+/g, '#');

/** Completes "This frame was found …". */
export const METHOD_TEXTS: Record<UnwindMethod, string> = {
  registers: 'in the registers',
  tables: 'by unwind tables',
  intervals: 'from machine code',
  scan: 'by a guess from the stack',
  'frame-pointer': 'by frame pointer',
  entry: 'as the caller of a bad address',
  signal: 'in a signal’s saved registers',
  'stg-run': 'past Haskell code',
  recorded: 'by the profiler',
  runtime: 'by the runtime',
};

/** Tests whether some text is a thread's whole id or, ignoring case, part of its label. No text fits all. */
export function threadMatcher(text = ''): (thread: { id: string; label: string | null }) => boolean {
  const wanted = text.trim().toLowerCase();
  return ({ id, label }) => id === wanted || (label ?? '').toLowerCase().includes(wanted);
}

/** What is the same for a thread in every analysis. */
export const threadId = ({ kind, id }: { kind: string; id: string }): string => `${kind} ${id}`;

/** Completes "An exception can come from …". An `idle` thread is the runtime's. */
export function throwerText(thread: { id: string; label: string | null; idle: boolean }): string {
  if (thread.idle) return 'a timer or a signal handler';
  return `${threadName(thread).replace('Thread', 'thread')}, which reaches the \`ThreadId\``;
}

/** `pool-3-thread-#` for `pool-3-thread-12`: what tells one pool's threads from another's. */
export const ownPoolLabel = (label: string): string => label.replace(/\d+$/, '#');

const LARGE_POOL = 8;

/** Tells alike threads by label. A large pool has a job of its own; many small ones are more likely made by one line. */
export function poolKeys(labels: (string | null)[]): (label: string) => string {
  const pools = Map.groupBy(labels, (label) => ownPoolLabel(label ?? ''));
  return (label) => {
    const own = ownPoolLabel(label);
    return (pools.get(own)?.length ?? 0) >= LARGE_POOL ? own : poolLabel(own);
  };
}

/** A name for several threads, given that of one: masked, unless they all have it. */
export function crowdName<Name extends { name: string; fullName: string }>(one: Name, names: string[]): Name {
  if (names.every((name) => name === one.name)) return one;
  const name = poolLabel(one.name);
  return { ...one, name, fullName: one.fullName === one.name ? name : one.fullName };
}

/**
 * A native frame without a symbol is stored under its function's start, so that a flame graph has one box for the
 * function. Where it stands for one place in the code, it goes by its own address.
 */
export function placedName(frame: Omit<Frame, 'frame' | 'repeat'>): string {
  const { kind, module, address, name } = frame;
  const isByStart = kind === 'native' && frame.function === null && name.startsWith(`${module}+0x`);
  return isByStart && address !== null ? `${module}+${address}` : name;
}

/** "2 threads and 1,200 tasks". */
export function threadCountText({ states }: Pick<TraceInfo, 'states'>): string {
  const counts = Array.from(Map.groupBy(states, threadNoun), ([noun, own]) =>
    plural(
      own.reduce((sum, { count }) => sum + count, 0),
      noun,
    ),
  );
  return counts.join(' and ') || plural(0, 'thread');
}
