import type { AddressSink } from '../../shared/addresses.ts';
import type { ReportProgress } from '../../shared/ingest.ts';
import type { Problem } from '../../shared/problems.ts';
import type { Contents } from './contents.ts';
import type { Heap, StoredHeap } from './heap.ts';
import type { SharedTrace } from './shared-trace.ts';
import type { ThreadDump } from './stacks.ts';
import type { TimelineBuilder } from './timeline-builder.ts';
import type { Timeline } from './timeline.ts';

export interface Description {
  /** For people: `Core dump`, `GHC 9.10.3`. */
  facts: string[];
  warnings: Problem[];
}

/** An opened input. Opening is quick; each model is read when it is asked for. */
export interface Snapshot {
  /** Identifies the other files that the models depend on. An analysis is reused only if this is the same. */
  dependencies: string[];
  describe(onProgress?: ReportProgress): Description;
  readThreads(onProgress: ReportProgress): ThreadDump;
  /** Left out by an input whose stacks are not unwound. Gives the warnings. */
  readAddresses?(sink: AddressSink): Problem[];
  /** These two are left out by an input without a heap. */
  readHeap?(onProgress: ReportProgress): Heap;
  contents?(stored: StoredHeap): Contents;
  /** Left out by an input without one. It fills `builder` and finishes it. */
  readTimeline?(builder: TimelineBuilder, onProgress: ReportProgress): Timeline & { warnings?: Problem[] };
  /** Only for a `.stillframe` file. */
  shared?: SharedTrace;
  close(): void;
}
