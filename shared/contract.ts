// Every question that the window or the terminal can ask of an analysed trace.
// Sizes are bytes. Answers are plain data, so that they can cross a port or become JSON.
import type { AnchorQueries } from './contract/anchors.ts';
import type { BandQueries } from './contract/bands.ts';
import type { CompareQueries } from './contract/compare.ts';
import type { EntryQueries } from './contract/entries.ts';
import type { Coverage, ExplainQueries } from './contract/explain.ts';
import type { FunctionQueries } from './contract/functions.ts';
import type { HeapQueries } from './contract/heap.ts';
import type { InspectQueries, TellingLocalQueries } from './contract/inspect.ts';
import type { OutsideTotals, ProcessMemory } from './contract/memory.ts';
import type { SampleQueries } from './contract/samples.ts';
import type { Sharing, SharingQueries } from './contract/sharing.ts';
import type { ThreadQueries } from './contract/threads.ts';
import type { TimelineQueries } from './contract/timeline.ts';
import type { TreeQueries } from './contract/trees.ts';
import type { ValueQueries } from './contract/values.ts';
import type { VariableQueries } from './contract/variables.ts';
import type { Stage } from './input/ingest.ts';
import type { Problem } from './input/problems.ts';
import type { SourceLocation, SourceLookup } from './source/location.ts';

export type * from './contract/anchors.ts';
export type * from './contract/bands.ts';
export type * from './contract/common.ts';
export type * from './contract/compare.ts';
export type * from './contract/entries.ts';
export type * from './contract/explain.ts';
export type * from './contract/functions.ts';
export type * from './contract/heap.ts';
export type * from './contract/indexes.ts';
export type * from './contract/inspect.ts';
export type * from './contract/memory.ts';
export type * from './contract/sample-claims.ts';
export type * from './contract/samples.ts';
export type * from './contract/sharing.ts';
export type * from './contract/thread-claims.ts';
export type * from './contract/threads.ts';
export type * from './contract/timeline.ts';
export type * from './contract/trees.ts';
export type * from './contract/values.ts';
export type * from './contract/variables.ts';

export interface TraceInfo extends Coverage {
  file: string;
  /** For scripts: `elf-core`. */
  format: string;
  /** For people: `Core dump`, `GHC 9.10.3`, `threaded`. */
  facts: string[];
  /** For a `.stillframe` file, what its sender added. Otherwise null. */
  shared: Sharing | null;
  /** The stages that are stored so far. */
  stages: Stage[];
  warnings: Problem[];
  threadCount: number;
  /** Threads by state, most first. */
  states: { kind: string; state: string; stateText: string; count: number }[];
  /** Whether it is a profile or recording. Its threads are then those of `profiles`, and not counted above. */
  hasSamples: boolean;
  /** Whether the input says what happened when. If not, the stage `timeline` is stored empty. */
  hasTimeline: boolean;
  /** Whether a log of the same run can be attached, to be its timeline. */
  takesLog: boolean;
  /** Whether the input has a heap to analyse. If not, the heap's stages are stored empty. */
  hasHeap: boolean;
  /** Whether it can be known what threads wait for: from the heap, or because the input says. */
  hasWaits: boolean;
  /** Null until the census is stored, and without a heap. */
  heap: { objects: number; bytes: number; bytesWithSource: number } | null;
  /** The objects that are not in `heap`, though retained sizes, paths and findings count them. */
  outside: OutsideTotals;
  /** Null until the census is stored, and for any input but a core. */
  memory: ProcessMemory | null;
  /** All its threads are native, so a heap is malloc's. */
  isNative: boolean;
  /** Only sampled objects have the line that allocated them. */
  linesAreSampled?: true;
  /** Objects or references are missing, so the totals are not those of the live heap. */
  isHeapPartial: boolean;
  /** What is not in `heap` because no root reaches it. Null where that is not known. */
  unreachable: { objects: number; bytes: number } | null;
}

export interface TraceQueries
  extends
    ThreadQueries,
    SampleQueries,
    FunctionQueries,
    TimelineQueries,
    BandQueries,
    TreeQueries,
    HeapQueries,
    ExplainQueries,
    InspectQueries,
    EntryQueries,
    ValueQueries,
    TellingLocalQueries,
    VariableQueries,
    AnchorQueries,
    SharingQueries,
    CompareQueries {
  info(): TraceInfo;
  /** The names of the columns of each view that SQL sees. */
  sqlViews(): Record<string, string[]>;
  source(location: SourceLocation): SourceLookup;
}

/** The same queries, answered by another process. */
export type TraceSource = {
  [Name in keyof TraceQueries]: (
    ...args: Parameters<TraceQueries[Name]>
  ) => Promise<ReturnType<TraceQueries[Name]>>;
};
