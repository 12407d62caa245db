// The part of a weighted tree that is worth printing.
import type { TraceQueries, TreeNode, TreeRef } from '../../../shared/contract.ts';
import { plural } from '../../../shared/text/format.ts';
import { list } from '../pages.ts';
import { type Line, dim } from './text.ts';
import { type TreeRow, treeRows } from './tree.ts';

export interface TreeOptions {
  /** Children of each node. */
  limit: number;
  depth: number;
  minPercent: number;
}

const ROOT = 0;

export function topOfTree(
  trace: TraceQueries,
  tree: TreeRef,
  total: number,
  options: TreeOptions,
): Generator<TreeRow<TreeNode>> {
  const childrenOf = (parent: number): TreeNode[] => {
    const children: TreeNode[] = [];
    for (const child of list(options.limit, (range) => trace.treeRows({ ...range, tree, parent })).rows) {
      if (100 * child.total < options.minPercent * total) break;
      children.push(child);
    }
    return children;
  };
  return treeRows(childrenOf(ROOT), ({ node, hasChildren }, depth) =>
    hasChildren && depth + 1 < options.depth ? childrenOf(node) : [],
  );
}

export function isCut({ node, depth }: TreeRow<TreeNode>, options: TreeOptions): boolean {
  return depth + 1 === options.depth && node.hasChildren;
}

export function* leftOutLine(options: TreeOptions, wasCut: boolean): Generator<Line> {
  const leftOut = [
    ...(options.minPercent > 0 ? [`under ${options.minPercent}% (--min-percent)`] : []),
    ...(wasCut ? [`below ${plural(options.depth, 'level')} (--depth)`] : []),
  ];
  if (leftOut.length > 0) yield [dim(`  Branches ${leftOut.join(' or ')} are left out.`)];
}
