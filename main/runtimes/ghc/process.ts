import type { Problem } from '../../../shared/input/problems.ts';
import type { SourceLocation } from '../../../shared/source/location.ts';
import type { AddressRange } from '../../target/module.ts';
import type { ProcessHeap } from '../process-heap.ts';
import type { Closures } from './closures.ts';
import type { Tso } from './tso.ts';

/** An info table's provenance entry, which `-finfo-table-map` makes. Empty strings are null here. */
export interface Provenance {
  label: string | null;
  /** The Haskell type of the closure. */
  type: string | null;
  module: string | null;
  location: SourceLocation | null;
}

export interface CodeSymbol {
  name: string;
  /** Null for the runtime's own code. */
  module: string | null;
  /** The symbol is at that very address, not merely near it. */
  exact: boolean;
}

export interface CodeNames {
  provenance(info: number): Provenance | null;
  /** If the entry is that of an inlined record selector, whose place is in a `data` declaration: the field. */
  selectedField?(info: number): string | null;
  symbol(address: number): CodeSymbol | null;
  /** The info pointer that a CAF had before it was evaluated, or 0. */
  originalInfo(caf: number): number;
  /** Innermost first: `Main.openEditor,Main.main`. */
  costCentreStack(address: number): string | null;
}

export interface Blocks {
  /** False for static closures. The same for all addresses of an aligned megabyte. */
  isHeap(address: number): boolean;
  /** A quick test for the megabyte around an address. */
  mayHoldCompact(address: number): boolean;
  /** The COMPACT_NFDATA of the region that a closure lies in, or 0. */
  compactRegion(closure: number): number;
  /** The descriptor of the pinned block that a small byte array shares with others, or 0. */
  pinnedBlock(array: number): number;
  /** Whether an address is one that `pinnedBlock` gives. */
  isPinnedBlock(address: number): boolean;
}

/** A thread that was executing, so that its saved stack pointer is stale. */
export interface RunningThread {
  /** Where its whole frames start. */
  top: number;
  /** The info pointer of the code that it was in, or 0. */
  code: number;
  /** What its registers and its unfinished frame seem to point to. */
  guessedRoots: number[];
  /** Why its innermost frames may be wrong. */
  doubt: string | null;
}

export interface RootSet {
  name: string;
  closures: number[];
}

/** The roots other than threads. */
export interface Roots {
  sets: RootSet[];
  weakPointers: number[];
  /** Weak pointers that a collection has found dead, and whose C finalizers have not run yet. */
  finalizing?: number[];
  warnings: Problem[];
}

/** What tracing found. */
export interface Traced {
  liveBytes: number;
  /** Of the closures that start in one 4 kB block. */
  liveBytesIn(block: number): number;
  /** The dead space in the pinned blocks that have live arrays. */
  pinnedWaste: number;
  hasLiveArrays(descriptor: number): boolean;
}

/** A stopped GHC program, wherever it was read from. */
export interface GhcProcess {
  closures: Closures;
  blocks: Blocks;
  names: CodeNames;
  /** By id. */
  threads: Tso[];
  /** By the address of the thread's innermost stack chunk. */
  running: Map<number, RunningThread>;
  roots(): Roots;
  /** An upper bound on the live heap. */
  heapBytes: number;
  /** The writable memory that is neither its heap nor a module's, where the input has it. Sorted. */
  foreign: AddressRange[];
  /** Adds the runtime's own memory to the account, once the heap is traced. */
  account?: (heap: ProcessHeap, traced: Traced) => void;
  facts: string[];
  warnings: Problem[];
}
