import type { Named, Page, Range, Subject } from './common.ts';
import type { ProfileComparison } from './compare.ts';
import type { FrameIndex } from './indexes.ts';
import type { SampleFilter } from './samples.ts';
import type { ThreadFilter } from './threads.ts';

export type TreeRef =
  /** Who holds how many bytes: the dominator tree, with objects of a kind merged. Needs `dominators`. */
  | { kind: 'retained'; bottomUp: boolean }
  /** The stacks of the matching threads merged, weighted by number of threads. */
  | { kind: 'stacks'; bottomUp: boolean; filter: ThreadFilter }
  /** Samples merged by function, weighted in their profile's unit. Cut stacks hang from `Callers unknown`. */
  | ({
      kind: 'samples';
      bottomUp: boolean;
      /** Its graph has a box for each unbroken run of a call, in time order. For one thread, top-down. */
      inTimeOrder?: boolean;
      /** Its nodes' numbers need not be those of the profile's other trees, which is quicker for a small thread. */
      standsAlone?: boolean;
    } & SampleFilter)
  /** The call trees of the baseline and this trace merged. A box is wide enough for both. */
  | ({ kind: 'sample-changes'; bottomUp: boolean } & ProfileComparison)
  /** The retained trees of the baseline and this trace merged. A box is wide enough for both. */
  | { kind: 'growth'; bottomUp: boolean };

/** What a node stands for. */
export interface TreeItem extends Named {
  /** A name that outlasts the analysis. Those on the way to a node are its path. */
  id: string;
  subject: Subject | null;
}

/** Node 0 is the root of every tree. Numbers may have gaps, and pass 2^32. */
export interface TreeNode extends TreeItem {
  node: number;
  parent: number | null;
  depth: number;
  hasChildren: boolean;
  /** Objects in the node (bottom-up: those whose bytes it shows), or how often a thread's frame repeats. 0 for samples. */
  count: number;
  self: number;
  total: number;
  /** In a comparison: the node's total in the baseline, and in this trace. */
  change?: { before: number; after: number };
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

/** A part of a graph's width, in shares of it. */
export interface Viewport {
  from: number;
  to: number;
}

/** What can be seen of the graph under `focus`, which is in row 0. */
export interface SliceQuery extends Viewport {
  tree: TreeRef;
  focus: number;
  /** Of the graph's whole width. Narrower boxes may be left out. */
  minShare: number;
  firstRow: number;
  lastRow: number;
}

/** Boxes packed as numbers, since tens of thousands of objects take too long to cross a port. */
export interface FlameSlice {
  /** The graph's whole width, in the unit of its boxes. */
  extent: number;
  /** The time at its left edge, if that unit is nanoseconds of the trace's clock. */
  startTime: number | null;
  /** The depth of row 0. */
  depth: number;
  /** How many rows have boxes, up to the last that was asked for; and whether more follow. */
  rows: number;
  goesDeeper: boolean;
  /** For `unpackBoxes`. */
  items: TreeItem[];
  cells: Float64Array;
}

/** The nodes of a tree whose names or source files contain some text. */
export interface TreeMatches {
  /** Heaviest first, at most 1,000. */
  nodes: number[];
  count: number;
  /** Light or very deep branches were not searched, so there may be more. */
  isPartial: boolean;
  /** Weight under any match, counted once. */
  total: number;
}

export interface TreeQueries {
  /** The children of a node, heaviest first. */
  treeRows(query: Range & { tree: TreeRef; parent: number }): Page<TreeNode>;
  /** Leaves out boxes narrower than `minShare` of the focus, or more than `maxDepth` below it. */
  flame(query: { tree: TreeRef; focus: number; minShare: number; maxDepth: number }): Flame;
  flameSlice(query: SliceQuery): FlameSlice;
  /** Where a node is in the graph under `focus`; in time order, its longest run. Null if it has no box there. */
  flameSpan(query: { tree: TreeRef; focus: number; node: number }): Viewport | null;
  /** The root, and then the nodes with these ids, for as far as the tree has them. */
  followPath(query: { tree: TreeRef; path: string[] }): TreeNode[];
  /** Of a top-down tree of samples: from the root to the end of the calls that nearly all share. Otherwise the root alone. */
  trunk(tree: TreeRef): TreeNode[];
  /**
   * Of a top-down tree of samples: from the root to the heaviest call under `focus` of the function that weighs most,
   * where library code counts as the program's function that called it. Otherwise empty.
   */
  hotPath(query: { tree: TreeRef; focus: number }): TreeNode[];
  /** Of a profile's tree: from the root to the heaviest node of a frame's function. Empty if it has none. */
  pathToFunction(query: { tree: TreeRef; frame: FrameIndex }): TreeNode[];
  searchTree(query: { tree: TreeRef; text: string }): TreeMatches;
}
