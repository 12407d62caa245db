// `heap --tree`: who keeps how much alive.
import type { TraceQueries, TreeNode } from '../../../shared/contract.ts';
import { bytesColumn, nameCell, placeCell, placeFields, shareColumn } from '../print/cells.ts';
import { excerpt } from '../print/excerpt.ts';
import { type Column, table } from '../print/table.ts';
import { type Line, dim } from '../print/text.ts';
import { isCut, leftOutLine, topOfTree, type TreeOptions } from '../print/tree-top.ts';
import type { TreeRow } from '../print/tree.ts';

type Row = TreeRow<TreeNode>;

const RETAINED = { kind: 'retained', bottomUp: false } as const;
const MAX_SITES = 3;

export function treeJson(trace: TraceQueries, total: number, options: TreeOptions): IteratorObject<object> {
  return topOfTree(trace, RETAINED, total, options).map(({ node, depth }) => {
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
  yield* table(columns, topOfTree(trace, RETAINED, total, options), (row) => {
    const { node } = row;
    cut ||= isCut(row, options);
    if (node.location)
      sites = [...sites, node].sort((left, right) => weight(right) - weight(left)).slice(0, MAX_SITES);
    return [];
  });
  yield* leftOutLine(options, cut);

  for (const site of sites) {
    const source = [...excerpt(trace, site.location)];
    if (source.length > 0) yield* [[], ['  ', ...nameCell(site), '  ', ...placeCell(site)], ...source];
  }
}

/** A frame only holds data, so the places that built it come first. */
function weight(node: TreeNode): number {
  return node.category === 'frame' ? node.self : node.total;
}
