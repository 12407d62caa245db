// Every question that the window or the terminal can ask of an analysed trace.
// Sizes are bytes. Answers are plain data, so that they can cross a port or become JSON.
import type { Stage } from './ingest.ts';
import type { Problem } from './problems.ts';
import type { SourceLocation, SourceLookup } from './source.ts';

export interface Range {
  offset: number;
  limit: number;
}

export interface Page<Row> {
  /** How many rows there are in all. */
  total: number;
  rows: Row[];
}

/** The broad kind of a frame or object, which decides its colour. */
export type Category =
  | 'root'
  | 'thread'
  | 'frame'
  | 'runtime'
  | 'data'
  | 'collection'
  | 'mutable'
  | 'thunk'
  | 'function'
  | 'bytes'
  | 'global';

/** How any frame, object or group of them is shown. */
export interface Named {
  /** Short, for display: `Map.Bin`, `thunk render`, `Thread “auditor”`. */
  name: string;
  /** For hover: `containers-0.7-inplace:Data.Map.Internal.Bin`. */
  fullName: string;
  category: Category;
  module: string | null;
  location: SourceLocation | null;
  /** The name was guessed from a nearby symbol. */
  approximate: boolean;
}

/** Anything that can be selected. Numbers are handles that hold for one analysis only. */
export type Subject = { kind: 'thread'; thread: number } | { kind: 'frame'; frame: number } | HeapSubject;

export type HeapSubject =
  | { kind: 'object'; object: number }
  /** A node of the retained tree. */
  | { kind: 'group'; group: number }
  /** A row of the census. */
  | { kind: 'class'; by: Grouping; key: number };

export interface TraceInfo {
  file: string;
  /** For scripts: `elf-core`. */
  format: string;
  /** For people: `Core dump`, `GHC 9.10.3`, `threaded`. */
  facts: string[];
  /** The stages that are stored so far. */
  stages: Stage[];
  warnings: Problem[];
  threadCount: number;
  /** Threads by state, most first. */
  states: { state: string; stateText: string; count: number }[];
  /** Null until the census is stored. */
  heap: { objects: number; bytes: number; bytesWithSource: number } | null;
}

export interface Frame extends Named {
  frame: number;
  kind: 'haskell';
  /** The function as the compiler recorded it, or the nearest symbol if `approximate`. */
  function: string | null;
  address: string;
  /** The runtime's name for the kind of frame: `RET_SMALL`, `CATCH_FRAME`. */
  type: string | null;
  /** How the name was found. */
  method: 'ipe' | 'symbol' | 'none';
  /** Equal neighbours that this row stands for. */
  repeat: number;
}

export interface Thread {
  thread: number;
  kind: 'haskell';
  id: string;
  label: string | null;
  /** The runtime's name: `BlockedOnSTM`. */
  state: string;
  /** For people: `in STM retry`. */
  stateText: string;
  /** Why the stack is not whole, or null if it is. */
  cutReason: string | null;
  /** Frames, counting repeats. */
  depth: number;
}

export interface ThreadFilter {
  state?: string;
  /** Part of a label, or a whole id. */
  text?: string;
}

/** Threads in the same state with identical stacks. */
export interface ThreadGroup {
  count: number;
  /** The first few of them; `threads` with `sameAs` pages through all. */
  threads: Thread[];
  /** The innermost frame that says something about the program. */
  place: Frame | null;
}

export type TreeRef =
  /** Who holds how many bytes: the dominator tree, with objects of a kind merged. Needs `dominators`. */
  | { kind: 'retained'; bottomUp: boolean }
  /** The stacks of the matching threads merged, weighted by number of threads. */
  | { kind: 'stacks'; bottomUp: boolean; filter: ThreadFilter };

/** Node 0 is the root of every tree. */
export interface TreeNode extends Named {
  node: number;
  parent: number | null;
  depth: number;
  childCount: number;
  /** Objects in the node, or how often a frame repeats. */
  count: number;
  self: number;
  total: number;
  subject: Subject | null;
}

export interface FlameBox extends TreeNode {
  /** Weight to the left of this box, measured from the left edge of the focus. */
  start: number;
}

export interface Flame {
  /** From the root down to the focus, inclusive. */
  trail: TreeNode[];
  /** The focus and what is wide enough below it. Parents come before children, heaviest first. */
  boxes: FlameBox[];
}

/** The nodes of a tree whose names or source files contain some text. */
export interface TreeMatches {
  /** Heaviest first, at most 1,000. */
  nodes: number[];
  /** Weight under any match, counted once. */
  total: number;
}

export type Grouping = 'type' | 'source' | 'module';

export interface CensusRow extends Named {
  subject: HeapSubject;
  count: number;
  bytes: number;
  /** Null until `dominators` is stored. */
  retained: number | null;
}

export interface CensusQuery extends Range {
  by: Grouping;
  sort: 'name' | 'count' | 'bytes' | 'retained';
  /** Part of a name, module or file. */
  text?: string;
}

export interface HeapObject extends Named {
  object: number;
  /** Its address, or a name for an entry that stands for a set of roots. */
  id: string;
  /** As the census names it. */
  type: string;
  bytes: number;
  retained: number | null;
  /** The id of the object that every path to this one passes; null if only the roots as a whole hold it. */
  dominator: string | null;
}

/** One object, or a run of objects of one kind, on the way from a root. */
export interface PathStep extends Named {
  /** The first object of the run. */
  object: number;
  id: string;
  type: string;
  /** How the step before refers to it: `field 1`, `[7]`. */
  edge: string;
  repeat: number;
}

/** The figures of a selection in the heap. */
export interface HeapSummary extends Named {
  count: number;
  bytes: number;
  retained: number | null;
  /** The member that retains most; `path` says why it is alive. Null for an empty selection. */
  example: number | null;
  /** Where the members were built, most bytes first; at most 8. */
  sites: { location: SourceLocation; count: number; bytes: number }[];
}

/** Objects of one kind that refer to the row above them in a retainer tree. */
export interface RetainerRow extends Named {
  /** Append this to the query's `trail` to expand the row. */
  key: number;
  count: number;
  /** How many selected objects have their shortest path through this row. 0 marks another holder. */
  holds: number;
  /** The member nearest to a root, its distance, and how it refers to the row above. */
  object: number;
  distance: number;
  edge: string;
  /** `root`: every member is a root. `cycle`: they all stand in a row above. Neither can be expanded. */
  end: 'root' | 'cycle' | null;
}

export interface RetainerQuery extends Range {
  subject: HeapSubject;
  /** The keys of the rows from the subject to the one that is expanded. */
  trail: number[];
}

export interface TraceQueries {
  info(): TraceInfo;

  /** `sameAs` keeps the threads that are in one group with that thread. */
  threads(query: ThreadFilter & Range & { sameAs?: number }): Page<Thread>;
  /** Largest group first. */
  threadGroups(query: ThreadFilter & Range): Page<ThreadGroup>;
  thread(thread: number): Thread & { /** Its object, once `census` is stored. */ object: number | null };
  /** Innermost first. */
  frames(query: Range & { thread: number }): Page<Frame>;
  frame(frame: number): Frame;

  /** The children of a node, heaviest first. */
  treeRows(query: Range & { tree: TreeRef; parent: number }): Page<TreeNode>;
  /** Leaves out boxes narrower than `minShare` of the focus, or more than `maxDepth` below it. */
  flame(query: { tree: TreeRef; focus: number; minShare: number; maxDepth: number }): Flame;
  searchTree(query: { tree: TreeRef; text: string }): TreeMatches;

  /** Needs `census`. */
  census(query: CensusQuery): Page<CensusRow>;
  /** The selection for a type, given by its full or short name. Several types can share a short one. */
  findTypes(name: string): CensusRow[];
  /** The object at an address, or null. */
  findObject(id: string): number | null;
  /** Largest retained size first; all objects without a subject. Needs `dominators`. */
  objects(query: Range & { subject?: HeapSubject }): Page<HeapObject>;
  describe(subject: HeapSubject): HeapSummary;

  /** A shortest path from a root to the object. `fold` joins runs and hides plumbing. Needs `paths`. */
  path(query: { object: number; fold: boolean }): PathStep[];
  /** Members whose shortest paths differ in kind, nearest to a root first, with how many go that way. */
  nearest(query: { subject: HeapSubject; limit: number }): { object: number; count: number }[];
  /** One level of the retainer tree: most `holds` first, then nearest to a root. */
  retainers(query: RetainerQuery): Page<RetainerRow>;

  source(location: SourceLocation): SourceLookup;
}

/** The same queries, answered by another process. */
export type TraceSource = {
  [Name in keyof TraceQueries]: (
    ...args: Parameters<TraceQueries[Name]>
  ) => Promise<ReturnType<TraceQueries[Name]>>;
};
