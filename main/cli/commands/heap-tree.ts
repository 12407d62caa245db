// `heap --tree`: who keeps how much alive.
import type { TraceQueries, TreeNode } from '../../../shared/contract.ts';
import { plural } from '../../../shared/format.ts';
import { list } from '../pages.ts';
import { bytesColumn, nameCell, placeCell, placeFields, shareColumn } from '../print/cells.ts';
import { excerpt } from '../print/excerpt.ts';
import { type Column, table } from '../print/table.ts';
import { type Line, dim } from '../print/text.ts';
import { type TreeRow, treeRows } from '../print/tree.ts';

export interface TreeOptions {
  limit: number;
  depth: number;
  minPercent: number;
}

type Row = TreeRow<TreeNode>;

const ROOT = 0;
const MAX_SITES = 3;

export function treeJson(trace: TraceQueries, total: number, options: TreeOptions): IteratorObject<object> {
  return topOfTree(trace, total, options).map(({ node, depth }) => {
    const { fullName: name, count, self: bytes, total: retained } = node;
    return { name, depth, count, bytes, retained, ...placeFields(node) };
  });
}

export function* treeText(trace: TraceQueries, total: number, options: TreeOptions): Generator<Line> {
  const columns: Column<Row>[] = [
    bytesColumn('Retained', ({ node }) => node.total),
    shareColumn(total, ({ node }) => node.total),
    bytesColumn('Own', ({ node }) => node.self),
    { title: 'Held by', cell: ({ node, prefix }) => [dim(prefix), ...nameCell(node, node.count)] },
    { cell: ({ node }) => placeCell(node) },
  ];
  let cut = false;
  let sites: TreeNode[] = [];
  yield* table(columns, topOfTree(trace, total, options), ({ node, depth }) => {
    cut ||= depth + 1 === options.depth && node.childCount > 0;
    if (node.location)
      sites = [...sites, node].sort((left, right) => weight(right) - weight(left)).slice(0, MAX_SITES);
    return [];
  });
  const leftOut = [
    ...(options.minPercent > 0 ? [`under ${options.minPercent}% (--min-percent)`] : []),
    ...(cut ? [`below ${plural(options.depth, 'level')} (--depth)`] : []),
  ];
  if (leftOut.length > 0) yield [dim(`  Branches ${leftOut.join(' or ')} are left out.`)];

  for (const site of sites) {
    const source = [...excerpt(trace, site.location)];
    if (source.length > 0) yield* [[], ['  ', ...nameCell(site), '  ', ...placeCell(site)], ...source];
  }
}

/** A frame only holds data, so the places that built it come first. */
function weight(node: TreeNode): number {
  return node.category === 'frame' ? node.self : node.total;
}

function topOfTree(trace: TraceQueries, total: number, options: TreeOptions): Generator<Row> {
  const childrenOf = (parent: number): TreeNode[] => {
    const children: TreeNode[] = [];
    const tree = { kind: 'retained', bottomUp: false } as const;
    for (const child of list(options.limit, (range) => trace.treeRows({ ...range, tree, parent })).rows) {
      if (100 * child.total < options.minPercent * total) break;
      children.push(child);
    }
    return children;
  };
  return treeRows(childrenOf(ROOT), ({ node, childCount }, depth) =>
    childCount > 0 && depth + 1 < options.depth ? childrenOf(node) : [],
  );
}
