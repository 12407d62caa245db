import type { Page, Range } from '../../shared/contract.ts';

const PAGE_ROWS = 10_000;

export interface Listing<Row> {
  total: number;
  /** How many rows the limit leaves out. */
  omitted: number;
  rows: IteratorObject<Row>;
}

/** The first `limit` rows of a query, holding one page at a time. */
export function list<Row>(limit: number, fetch: (range: Range) => Page<Row>): Listing<Row> {
  const pageAt = (offset: number): Page<Row> => fetch({ offset, limit: Math.min(PAGE_ROWS, limit - offset) });
  const first = pageAt(0);
  const end = Math.min(limit, first.total);
  function* rows(): Generator<Row> {
    yield* first.rows;
    for (let offset = PAGE_ROWS; offset < end; offset += PAGE_ROWS) yield* pageAt(offset).rows;
  }
  return { total: first.total, omitted: first.total - end, rows: rows() };
}
