// What Stillframe needs to know of a language runtime. `runtimes.ts` lists them.
import type { UnwindMethod } from '../../shared/contract.ts';
import type { ReportProgress } from '../../shared/input/ingest.ts';
import type { SourceLocation } from '../../shared/source/location.ts';
import type { RuntimeRules } from '../analysis/findings/runtime-rules.ts';
import type { Contents, ProgramSource } from '../models/contents.ts';
import type { StoredHeap } from '../models/heap.ts';
import type { Description, Snapshot } from '../models/snapshot.ts';
import type { CrashRecord, FrameRecord, StackBuilder, ThreadRecord } from '../models/stacks.ts';
import type { Architecture } from '../target/architecture.ts';
import type { Memory, Region } from '../target/memory.ts';
import type { ModuleRecord } from '../target/module.ts';
import type { NativeThread, Target } from '../target/target.ts';
import type { ShadowContext, ShadowReader, ShadowStack } from '../unwind/shadow/stack.ts';
import type { Plan } from '../unwind/walk.ts';
import type { ProcessHeap } from './process-heap.ts';

export interface Runtime {
  /** For people: `Haskell`. */
  name: string;
  /** Whether a native frame is the runtime's own, and not the program's. What is not known is empty. */
  ownsFrame?(frame: { module: string; file: string }): boolean;
  /** Left out if it is not read from dumps of processes. Other inputs do not pay for the reader's code. */
  loadReader?(): Promise<ProcessReader>;
  rules?: RuntimeRules;
}

/** What a dump says of its process before any other file is looked for. */
export interface DumpedMemory {
  /** It has all of the process's writable memory, and not only its stacks. */
  holdsHeap: boolean;
  regions: Region[];
  /** Only what the dump itself holds. */
  memory: Memory;
  /** Sorted by address. */
  modules: ModuleRecord[];
}

export interface ProcessReader {
  /** It must be quick, since reopening a trace calls it too. */
  recognises(dump: DumpedMemory): boolean;
  /** If given, the process cannot be read without the files of its executable and of these libraries. */
  needsLibrary?: (path: string) => boolean;
  /** Ways to unwind its own frames on the native stack. They are tried before the usual ones. */
  unwindPlans?(architecture: Architecture): Plan[];
  /** It must read nothing until a model is asked for, which a stored analysis avoids. */
  attach(target: () => Target, dump: DumpedMemory): RuntimeModels;
}

/** What a runtime supplies of one process. Each part can be left out. */
export interface RuntimeModels extends Pick<Snapshot, 'nameBands' | 'hasNoHeapWaits'> {
  describe?(): Description;
  /** The threads that it schedules itself. Null if it turns out not to be in the process. */
  readThreads?: (native: NativeSide) => RuntimeThreads | null;
  /** The frames that it keeps for native threads, as an interpreter does. */
  readShadowStacks?(context: ShadowContext): ShadowStack[];
  /** Adds its objects, its threads' waits and the parts of its own memory to those of the runtimes before it. */
  readHeap?: (heap: ProcessHeap, onProgress: ReportProgress) => void;
  /** Previews of values. `earlier` answers for the objects of the runtimes before it. */
  contents?: (stored: StoredHeap, earlier: Contents, source?: () => ProgramSource) => Contents;
}

export interface RuntimeThreads {
  threads: ThreadRecord[];
  /** The native threads that are running one of those for the program. */
  busy: Set<NativeThread>;
  /** If the runtime itself ended the process. */
  crash?: RuntimeCrash | null;
}

/** It replaces what the signal alone says. */
export interface RuntimeCrash
  extends
    Pick<CrashRecord, 'cause' | 'causeText' | 'meaning' | 'remedy' | 'message'>,
    Partial<Pick<CrashRecord, 'signal' | 'faultAddress'>> {
  /** Among the runtime's own. Null if it was on none of them. */
  thread: number | null;
  /** The program's first frame outside the outermost function of such a name is blamed. */
  raisedBy: RegExp;
}

/** The native frames that a runtime's thread continues into. */
export interface NativePart extends Pick<ThreadRecord, 'crashed' | 'end' | 'cutReason'> {
  /** Innermost first. */
  frames: Int32Array;
}

/** The native stacks of a process, and the tables to which a runtime adds its frames and stacks. */
export interface NativeSide {
  frames: FrameRecord[];
  stacks: StackBuilder;
  /** The thread that took a fatal signal which the process brought on itself. */
  crashed: NativeThread | null;
  /** These two count frames as `methodsOf` does. */
  stackPointersOf(thread: NativeThread): number[];
  functionOf(thread: NativeThread, frame: number): string;
  /** How each frame of a native thread was found, innermost first, not counting inlined ones. */
  methodsOf(thread: NativeThread): UnwindMethod[];
  /** Those from `start` up to `end`. `isWhole`: the walk is known to have reached the runtime's caller. */
  partOf(thread: NativeThread, start: number, end: number, isWhole: boolean): NativePart;
  /** By DWARF. */
  locationAt(address: number): SourceLocation | null;
}

/** A reader that supplies only frames. `read` gives none for a process without its runtime. */
export const interpreter = (read: ShadowReader): ProcessReader => ({
  recognises: () => true,
  attach: (target) => ({ readShadowStacks: (context) => read(target(), context) }),
});
