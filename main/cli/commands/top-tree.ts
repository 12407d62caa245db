// `top --tree`: who calls whom.
import type { Profile, SampleFilter, TraceQueries, TreeNode } from '../../../shared/contract.ts';
import { WEIGHT_FORMATS } from '../../../shared/text/profiles.ts';
import { nameCell, placeCell, placeFields } from '../print/cells.ts';
import { weightColumns } from '../print/profiles.ts';
import { type Column, table } from '../print/table.ts';
import { type Line, dim } from '../print/text.ts';
import { isCut, leftOutLine, topOfTree, type TreeOptions } from '../print/tree-top.ts';
import type { TreeRow } from '../print/tree.ts';

export interface CallTreeOptions extends TreeOptions {
  bottomUp?: boolean;
}

type Row = TreeRow<TreeNode>;

function rowsOf(trace: TraceQueries, filter: SampleFilter, options: CallTreeOptions): Generator<Row> {
  return topOfTree(
    trace,
    { kind: 'samples', bottomUp: options.bottomUp ?? false, standsAlone: true, ...filter },
    trace.sampleWeight(filter),
    options,
  );
}

export function callTreeJson(...query: Parameters<typeof rowsOf>): IteratorObject<object> {
  return rowsOf(...query).map(({ node, depth }) => {
    const { name, self, total, module } = node;
    return { name, depth, self, total, module, ...placeFields(node) };
  });
}

export function* callTreeText(
  trace: TraceQueries,
  filter: SampleFilter,
  whole: Profile,
  options: CallTreeOptions,
): Generator<Line> {
  const self: Column<Row> = {
    title: 'Self',
    figure: true,
    cell: ({ node }) => (node.self > 0 ? [WEIGHT_FORMATS[whole.unit](node.self)] : []),
  };
  const columns: Column<Row>[] = [
    ...weightColumns<Row>(options.bottomUp ? 'Self' : 'Total', whole, ({ node }) => node.total),
    ...(options.bottomUp ? [] : [self]),
    {
      title: options.bottomUp ? 'Function, then its callers' : 'Function',
      cell: ({ node, prefix }) => [dim(prefix), ...nameCell(node)],
    },
    { cell: ({ node }) => placeCell(node) },
  ];
  let wasCut = false;
  yield* table(columns, rowsOf(trace, filter, options), (row) => {
    wasCut ||= isCut(row, options);
    return [];
  });
  yield* leftOutLine(options, wasCut);
}
