import { stringify } from 'csv-stringify/sync';
import type { TraceInfo } from '../../../shared/contract.ts';
import type { Cell } from '../../../shared/exports/formats.ts';
import type { RedactedTrace } from '../sharing/redacted-trace.ts';
import { WITHHELD } from '../sharing/private-names.ts';
import type { ExportJob } from './job.ts';
import { writeText } from './text-file.ts';

/** The columns of the window's tables that are made of names of code, or of ids. Any other text may be a value. */
const NAME_COLUMNS = new Set([
  'name',
  'full_name',
  'module',
  'file',
  'id',
  'address',
  'types',
  'status',
  'gives',
  'found',
]);
const ROWS_AT_ONCE = 1000;
/** Spreadsheets skip spaces before a formula. */
const FORMULA = /^[\t\r]|^[\s\p{Cf}]*[-=+@－＝＋＠]/u;

function mainTable({ hasHeap, isNative, hasSamples, hasTimeline }: TraceInfo): string {
  return hasHeap && !isNative ? 'types' : hasSamples ? 'functions' : hasTimeline ? 'events' : 'threads';
}

function* tableRows(redacted: RedactedTrace, rows: Record<string, Cell>[]): Generator<Cell[]> {
  const columns = new Set<string>();
  for (const row of rows) for (const column of Object.keys(row)) columns.add(column);
  const names = redacted.names();
  const cell = (column: string, value: Cell = null): Cell =>
    typeof value !== 'string'
      ? value
      : NAME_COLUMNS.has(column)
        ? names.name(value)
        : (names.vouched(value) ?? WITHHELD);
  yield [...columns];
  for (const row of rows) yield Array.from(columns, (column) => cell(column, row[column]));
}

/** A text that a spreadsheet would run as a formula gets an apostrophe. The mark makes Excel read UTF-8. */
function* csvText(rows: Iterable<Cell[]>): Generator<string> {
  const options = {
    record_delimiter: 'windows',
    // Some locales split at semicolons, and would find a formula after one.
    quoted_match: /[;\t\r\n]/,
    cast: {
      boolean: (value: boolean) => String(Number(value)),
      string: (value: string) => (FORMULA.test(value) ? `'${value}` : value),
    },
  } as const;
  let batch: Cell[][] = [];
  yield '\uFEFF';
  for (const row of rows) {
    if (batch.push(row) < ROWS_AT_ONCE) continue;
    yield stringify(batch, options);
    batch = [];
  }
  yield stringify(batch, options);
}

export function writeCsv({ redacted, order, path }: ExportJob): void {
  const table = order.table ?? { sql: `SELECT * FROM ${mainTable(redacted.queries.info())}` };
  writeText(
    path,
    csvText('sql' in table ? redacted.queryRows(table.sql, table.shown) : tableRows(redacted, table.rows)),
  );
}
