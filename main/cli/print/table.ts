import { type Line, dim, widthOf } from './text.ts';

export interface Column<Row> {
  /** A table whose columns have no titles has no header. */
  title?: string;
  /** Figures are set flush right. */
  figure?: boolean;
  cell: (row: Row) => Line;
}

/** Widths come from this many rows, so that a table of millions starts at once. */
const MEASURED_ROWS = 1000;
/** One long name should not push every other row's next column off the screen. */
const MAX_COLUMN_WIDTH = 60;

/** `below` gives the lines that follow a row, such as its source. */
export function* table<Row>(
  columns: Column<Row>[],
  rows: Iterable<Row>,
  below: (row: Row) => Iterable<Line> = () => [],
): Generator<Line> {
  const iterator = Iterator.from(rows);
  const first: Row[] = [];
  for (let next = iterator.next(); !next.done; next = iterator.next()) {
    if (first.push(next.value) === MEASURED_ROWS) break;
  }
  const widths = columns.map(({ title = '', cell }) => {
    const widest = Math.max(0, ...first.map((row) => widthOf(cell(row))));
    return widest === 0 ? 0 : Math.min(MAX_COLUMN_WIDTH, Math.max(widest, widthOf([title])));
  });
  const layOut = (cells: Line[]): Line =>
    cells.flatMap((cell, at) => {
      const width = widthOf(cell);
      if (width === 0 && widths[at] === 0) return [];
      const padding = ' '.repeat(Math.max(0, widths[at] - width));
      return columns[at].figure ? ['  ', padding, ...cell] : ['  ', ...cell, padding];
    });

  if (first.length > 0 && columns.some(({ title }) => title)) {
    yield layOut(columns.map(({ title = '' }, at) => (widths[at] > 0 ? [dim(title)] : [])));
  }
  for (const part of [first, iterator]) {
    for (const row of part) {
      yield layOut(columns.map(({ cell }) => cell(row)));
      yield* below(row);
    }
  }
}
