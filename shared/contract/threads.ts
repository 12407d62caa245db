import type { Remedy } from '../input/problems.ts';
import type { SourceLocation } from '../source/location.ts';
import type { Named, Page, Range } from './common.ts';
import type { FrameIndex, ObjectIndex, ThreadIndex } from './indexes.ts';

/** How a native frame was found. `METHOD_TEXTS` in shared/text/threads.ts says it for people. */
export type UnwindMethod =
  | 'registers'
  | 'tables'
  | 'intervals'
  | 'scan'
  | 'frame-pointer'
  | 'entry'
  | 'signal'
  | 'stg-run'
  | 'recorded'
  | 'runtime';

/** How a Haskell frame's name was found. */
export type NameMethod = 'ipe' | 'dwarf' | 'symbol' | 'none';

/** Why a stack ended. All but `complete` leave it cut. */
export type StackEnd =
  | 'complete'
  | 'missing-module'
  | 'no-rule'
  | 'unreadable'
  | 'guessed'
  | 'loop'
  | 'damaged'
  /** A sample kept only the inner part of its stack, or no callers at all. */
  | 'truncated'
  | 'not-recorded';

export interface Frame extends Named {
  frame: FrameIndex;
  /**
   * A `native` frame's `module` is the name of its executable or library. A `profile` frame came with its name. A
   * `shadow` frame is an interpreter's, and comes before the native frame that ran it. Others have their thread's kind.
   */
  kind: string;
  /** The function as the compiler recorded it, or the nearest symbol if `approximate`. */
  function: string | null;
  /** An info pointer; or, for a native frame, the address in its module's file, return addresses unadjusted. */
  address: string | null;
  /** The runtime's name for the kind of frame: `RET_SMALL`, `CATCH_FRAME`. `SIGNAL` marks a handler's caller. */
  type: string | null;
  method: UnwindMethod | NameMethod;
  /** It was inlined into the next frame, and has the same address. */
  inlined: boolean;
  /** What the frame holds or waits for, a phrase each: its roots, its locks. */
  details?: string[] | null;
  /** Equal neighbours that this row stands for. */
  repeat: number;
}

/** A row's part in a cycle of `period` frames, which comes `times` in a row and is shown once. */
export interface FrameCycle {
  /** From 0, innermost first. */
  position: number;
  period: number;
  times: number;
}

export interface FoldedFrame extends Frame {
  cycle: FrameCycle | null;
  /** How many frames lie inside it, counting repeats. */
  depth: number;
}

export interface Thread {
  thread: ThreadIndex;
  /** `native`, or a runtime's word for its own: `haskell`, `java`. */
  kind: string;
  /** Unique only within a kind. */
  id: string;
  label: string | null;
  /** The runtime's name: `BlockedOnSTM`. A native thread is `Native` or `Crashed`. */
  state: string;
  /** For people: `in STM retry`. */
  stateText: string;
  /** It took the signal of the crash. A Haskell thread shares this with the native one under it. */
  crashed: boolean;
  end: StackEnd;
  /** Why the stack is not whole, or null if it is. */
  cutReason: string | null;
  /** Frames, counting repeats. */
  depth: number;
}

export interface ThreadFilter {
  state?: string;
  /** Part of a label, or a whole id. */
  text?: string;
  /** No others than these. */
  only?: ThreadIndex[];
}

/** Threads in the same state with identical stacks. The deadlocked ones are listed first. */
export interface ThreadGroup {
  count: number;
  /** The first few of them; `threads` with `sameAs` pages through all. */
  threads: Thread[];
  /** How many of all of them are deadlocked; 0 until `waits` is stored. */
  deadlocked: number;
  /** All of those only wait for other threads that are. */
  areBehind: boolean;
  /** The innermost frame that says something about the program. */
  place: Frame | null;
}

/** Scripts go by these words, so they stay as they are. docs/native.md says what each means. */
export const CRASH_CAUSES = [
  'assertion',
  'exception',
  'pure-virtual',
  'panic',
  'double-free',
  'heap-corruption',
  'stack-smashing',
  'buffer-overflow',
  'abort',
  'stack-overflow',
  'null-pointer',
  'bad-address',
  'arithmetic',
  'illegal-instruction',
  'trap',
  'limit',
  'system-call',
  'outside',
  'unknown',
] as const;
export type CrashCause = (typeof CRASH_CAUSES)[number];

/** The signal or exception that ended the process or, if a crash handler ran, the one that it was handling. */
export interface Crash {
  /** `SIGSEGV`, `EXCEPTION_ACCESS_VIOLATION`. */
  signal: string;
  cause: CrashCause;
  /** The dump allows another cause too. `meaning` says only what is certain. */
  isCauseGuess: boolean;
  /** For people, as a clause: `it used an address at which nothing is mapped`. */
  meaning: string;
  /** The run-time address that could not be used, where there is one. For SIGFPE and SIGILL, the instruction's. */
  faultAddress: string | null;
  /** The C library's last words, an exception's `what()` or a panic's message. It can quote the user's data. */
  message: string | null;
  /** A sentence, where the cause has a message that could not be read. */
  whyNoMessage: string | null;
  exceptionType: string | null;
  /** As the panic itself gives it. */
  panicPlace: SourceLocation | null;
  /** After stack smashing, if `frame` has no line: the line at which its function is entered. */
  functionPlace: SourceLocation | null;
  /** If a handler of the signal ran: the signal that then ended the process. */
  endedBy: string | null;
  /** It happened within a handler of another signal, which is not known to be a fault. */
  isInHandler: boolean;
  /** The native thread that took it, or the goroutine that panicked. Null if the dump does not show which. */
  thread: Thread | null;
  /** The innermost frame that is the program's own, past `abort` and its kin. */
  frame: Frame | null;
  /** What `frame` called, if that was passed over: a helper that logs fatal errors, or code without lines. */
  through: Frame | null;
  /** The frame's name, or the walk to it, was guessed. */
  isGuess: boolean;
}

/** An executable or library that was loaded. */
export interface LoadedModule {
  name: string;
  /** On the machine where it ran. */
  path: string;
  isExecutable: boolean;
  /** Run-time addresses; the end is exclusive. */
  start: string;
  end: string;
  buildId: string | null;
  /** `other-build`: a file of its name was found, but is not the one that ran. */
  status: 'found' | 'in-dump' | 'missing' | 'other-build';
  /** Where it was found on this machine. */
  file: string | null;
  /** Where its separate debug information was found. */
  debugFile: string | null;
  symbols: 'full' | 'exported' | 'none';
  lines: boolean;
  /** `.eh_frame`, `.debug_frame`. */
  unwindTables: string[];
  /** What is missing and why, in sentences, or null. */
  problem: string | null;
  remedy: Remedy | null;
  /** Some stack passes through it. */
  inStacks: boolean;
}

export interface ThreadQueries {
  /** `sameAs` keeps the threads that are in one group with that thread. */
  threads(query: ThreadFilter & Range & { sameAs?: ThreadIndex }): Page<Thread>;
  /** Crashed and deadlocked threads first, then groups with a source place, and the runtime's idle threads last; then by size. */
  threadGroups(query: ThreadFilter & Range): Page<ThreadGroup>;
  thread(
    thread: ThreadIndex,
  ): Thread & { /** Its object, once `census` is stored. */ object: ObjectIndex | null };
  /** Innermost first. */
  frames(query: Range & { thread: ThreadIndex }): Page<Frame>;
  /** As `frames`, with each cycle of mutual recursion shown once. Only the `interpretedRows`, unless `withNative`. */
  foldedFrames(query: Range & { thread: number; withNative?: boolean }): Page<FoldedFrame>;
  /**
   * The rows of `frames` that are an interpreter's calls and, in a crashed thread, the native ones inside those.
   * Null if the thread runs no interpreter.
   */
  interpretedRows(thread: ThreadIndex): number[] | null;
  /** The rows of `frames` as two columns, for a caller that goes through all of a very deep stack. */
  frameColumns(thread: ThreadIndex): { frame: Int32Array; repeat: Int32Array };
  frame(frame: FrameIndex): Frame;
  /** Null if the process was dumped alive. */
  crash(): Crash | null;
  /** The executable first, then by address. */
  modules(): LoadedModule[];
}
