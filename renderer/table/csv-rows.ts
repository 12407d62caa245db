// A table's rows as it shows them. Figures stay unrounded, which is what a spreadsheet needs.
import type { Cell } from '../../shared/exports/formats.ts';
import type { Column } from './column.ts';
import { type Branch, type RowTree, trailTo } from './row-tree.svelte.ts';

const PAGE_ROWS = 5000;
/** A spreadsheet has no room for more. */
const MAX_ROWS = 1_048_575;

/** Every row, fetched or not, of the top level and of the branches that are open. */
export async function allRows<Row>({ source, top }: RowTree<Row>): Promise<{ row: Row; level: number }[]> {
  const all: { row: Row; level: number }[] = [];
  async function add(branch: Branch<Row>): Promise<void> {
    const open = new Map(branch.open.map((entry) => [entry.index, entry.children]));
    for (let offset = 0, total = 1; offset < total; offset += PAGE_ROWS) {
      const page = await source.page({ offset, limit: PAGE_ROWS }, trailTo(branch.owner));
      total = page.total;
      if (all.length + total - offset > MAX_ROWS)
        throw new Error(
          'It has more rows than a spreadsheet takes. Filter it, or save a query from the SQL view.',
        );
      for (const [at, row] of page.rows.entries()) {
        all.push({ row, level: branch.level });
        const children = open.get(offset + at);
        if (children) await add(children);
      }
    }
  }
  await add(top);
  return all;
}

export async function csvRows<Row>(
  rows: RowTree<Row>,
  columns: Column<Row>[],
): Promise<Record<string, Cell>[]> {
  const isTree = rows.source.expandable !== undefined;
  return (await allRows(rows)).map(
    ({ row, level }) =>
      Object.assign(isTree ? { level } : {}, ...columns.map(({ saved }) => saved(row))) as Record<
        string,
        Cell
      >,
  );
}
