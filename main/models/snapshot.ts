import type { InstructionName } from '../../shared/contract.ts';
import type { AddressSink } from '../../shared/contract/addresses.ts';
import type { ReportProgress } from '../../shared/input/ingest.ts';
import type { Problem } from '../../shared/input/problems.ts';
import type { Workers } from '../parallel/workers.ts';
import type { Contents, ProgramSource } from './contents.ts';
import type { Heap, StoredHeap } from './heap.ts';
import type { SharedTrace } from './shared-trace.ts';
import type { ThreadDump } from './stacks.ts';
import type { TimelineBuilder } from './timeline-builder.ts';
import type { BandName, Timeline } from './timeline.ts';
import type { Variables } from './variables.ts';

export interface Description {
  /** For people: `Core dump`, `GHC 9.10.3`. */
  facts: string[];
  warnings: Problem[];
}

/** Tells one run of a program from another. It is compared, and never stored. */
export interface Run {
  program: string | null;
  pid: number | null;
}

export interface HeapSize {
  objects: number;
  references: number;
}

/** An opened input. Opening is quick; each model is read when it is asked for. */
export interface Snapshot {
  /** Identifies the other files that the models depend on. An analysis is reused only if this is the same. */
  dependencies: string[];
  describe(onProgress?: ReportProgress): Description;
  /** This and `readHeap` may divide their work among `workers`. Their result must not depend on how. */
  readThreads(onProgress: ReportProgress, workers?: Workers): ThreadDump | Promise<ThreadDump>;
  /** Left out by an input whose stacks are not unwound. Gives the warnings. */
  readAddresses?(sink: AddressSink): Problem[];
  /** Only for a profile with addresses. `address` is as a frame has it. */
  instructionAt?: (module: string, address: number) => InstructionName | null;
  /** These two are left out by an input without a heap. */
  readHeap?(onProgress: ReportProgress, workers?: Workers): Heap | Promise<Heap>;
  contents?(stored: StoredHeap, source?: () => ProgramSource): Contents;
  /** Only for a dump of a process. */
  variables?(): Variables;
  /** Its heap says nothing of what threads wait for, so stacks need not wait for it. */
  hasNoHeapWaits?: boolean;
  /** Only where that is known without reading the heap. */
  heapSize?(): HeapSize;
  /** Left out by an input without one. It fills `builder` and finishes it. */
  readTimeline?(
    builder: TimelineBuilder,
    onProgress: ReportProgress,
  ): Timeline & { warnings?: Problem[]; run?: Run };
  /** Its timeline can be attached to a snapshot of the same run. */
  isLog?: boolean;
  /** Only for an input that a log can be attached to: names bands by address. Null if they are not its addresses. */
  nameBands?: (bands: BandName[]) => BandName[] | null;
  run?: Run;
  /** The home folder that the program ran with, for exports to hide. */
  home?: string;
  /** Which of several dumps in one file it is, from 1. Each has its own notes. */
  part?: number;
  /** Only for a `.stillframe` file. */
  shared?: SharedTrace;
  close(): void;
}
