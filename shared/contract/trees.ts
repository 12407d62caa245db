import type { Named, Page, Range, Subject } from './common.ts';
import type { SampleFilter } from './samples.ts';
import type { ThreadFilter } from './threads.ts';

export type TreeRef =
  /** Who holds how many bytes: the dominator tree, with objects of a kind merged. Needs `dominators`. */
  | { kind: 'retained'; bottomUp: boolean }
  /** The stacks of the matching threads merged, weighted by number of threads. */
  | { kind: 'stacks'; bottomUp: boolean; filter: ThreadFilter }
  /** Samples merged by function, weighted in their profile's unit. Cut stacks hang from `Callers unknown`. */
  | ({ kind: 'samples'; bottomUp: boolean } & SampleFilter)
  /** The retained trees of the baseline and this trace merged. A box is wide enough for both. */
  | { kind: 'growth'; bottomUp: boolean };

/** Node 0 is the root of every tree. Numbers may have gaps, and pass 2^32. */
export interface TreeNode extends Named {
  node: number;
  parent: number | null;
  depth: number;
  childCount: number;
  /** Objects in the node (bottom-up: those whose bytes it shows), or how often a thread's frame repeats. 0 for samples. */
  count: number;
  self: number;
  total: number;
  subject: Subject | null;
  /** In a `growth` tree: the node's total in the baseline, and in this trace. */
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

/** The nodes of a tree whose names or source files contain some text. */
export interface TreeMatches {
  /** Heaviest first, at most 1,000. */
  nodes: number[];
  /** Weight under any match, counted once. */
  total: number;
}

export interface TreeQueries {
  /** The children of a node, heaviest first. */
  treeRows(query: Range & { tree: TreeRef; parent: number }): Page<TreeNode>;
  /** Leaves out boxes narrower than `minShare` of the focus, or more than `maxDepth` below it. */
  flame(query: { tree: TreeRef; focus: number; minShare: number; maxDepth: number }): Flame;
  searchTree(query: { tree: TreeRef; text: string }): TreeMatches;
}
