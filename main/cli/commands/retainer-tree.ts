// `retainers --tree`: the ways in which a selection is held, merged over all its objects.
import type { HeapSubject, RetainerRow, TraceQueries } from '../../../shared/contract.ts';
import { formatCount, plural } from '../../../shared/text/format.ts';
import { objectOf } from '../find.ts';
import { list } from '../pages.ts';
import { countColumn, nameCell, placeCell, placeFields } from '../print/cells.ts';
import { type Column, table } from '../print/table.ts';
import { type Line, dim } from '../print/text.ts';
import { type TreeRow, treeRows } from '../print/tree.ts';

export interface RetainerTree {
  subject: HeapSubject;
  ignore: HeapSubject[];
  weak: boolean;
  limit: number;
  depth: number;
}

interface Branch extends RetainerRow {
  trail: number[];
  id: string;
  /** The rows after this one that the limit leaves out. */
  omitted: number;
}

const COLUMNS: Column<TreeRow<Branch>>[] = [
  countColumn('Holds', ({ node }) => node.holds || null),
  {
    title: 'Held by',
    cell: ({ node, prefix }) => [dim(prefix), ...nameCell(node, node.count), dim(remark(node))],
  },
  { cell: ({ node }) => placeCell(node) },
  { title: 'Through', cell: ({ node }) => [dim(edgeName(node))] },
  { title: 'Id', cell: ({ node }) => [dim(node.id === node.name ? '' : node.id)] },
];

export function retainerTreeJson(trace: TraceQueries, tree: RetainerTree): IteratorObject<object> {
  return branches(trace, tree).map(({ node, depth }) => {
    const { fullName: name, count, holds, id, edge, weak, end } = node;
    return { name, depth, count, holds, id, edge: edge || null, weak, end, ...placeFields(node) };
  });
}

export function* retainerTreeText(trace: TraceQueries, tree: RetainerTree): Generator<Line> {
  let [omitted, cut, others] = [0, false, false];
  yield* table(COLUMNS, branches(trace, tree), ({ node, depth }) => {
    omitted += node.omitted;
    cut ||= depth + 1 === tree.depth && leadsOn(node);
    others ||= node.holds === 0;
    return [];
  });
  if (others) yield [dim('  A row without a figure also refers to them, but is on no shortest path.')];
  if (omitted > 0) yield [dim(`  Left out: ${plural(omitted, 'more holder')} (--limit 0 shows all).`)];
  if (cut) yield [dim(`  Left out: levels below ${formatCount(tree.depth)} (--depth 0 shows all).`)];
}

export function edgeName({ edge, weak }: { edge: string; weak?: boolean }): string {
  return weak ? `${edge} (weak)` : edge;
}

function remark({ end }: Branch): string {
  return end === null ? '' : ` (${end})`;
}

/** Following the other holders too would walk the whole heap. */
function leadsOn({ end, holds }: Branch): boolean {
  return end === null && holds > 0;
}

function branches(
  trace: TraceQueries,
  { subject, ignore, weak, limit, depth }: RetainerTree,
): Generator<TreeRow<Branch>> {
  const below = (trail: number[]): Branch[] => {
    const { rows, omitted } = list(limit, (range) =>
      trace.retainers({ ...range, subject, trail, ignore, weak }),
    );
    return [...rows].map((row, at) => ({
      ...row,
      trail: [...trail, row.key],
      id: objectOf(trace, row.object).id,
      omitted: at === limit - 1 ? omitted : 0,
    }));
  };
  return treeRows(below([]), (node, level) => (leadsOn(node) && level + 1 < depth ? below(node.trail) : []));
}
