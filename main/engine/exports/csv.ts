import { stringify } from 'csv-stringify/sync';
import type { TraceInfo } from '../../../shared/contract.ts';
import type { Cell } from '../../../shared/export.ts';
import type { Outgoing } from '../sharing/outgoing.ts';
import { SqlConsole, type SqlRows } from '../sql/console.ts';
import type { ExportJob } from './job.ts';
import { writeText } from './text-file.ts';

/** The texts of the window's rows that are names of code or ids. Others may be values. */
const NAME_FIELDS = new Set([
  'name',
  'fullName',
  'module',
  'file',
  'function',
  'type',
  'kind',
  'id',
  'address',
  'dominator',
  'state',
  'stateText',
  'threads',
  'method',
  'buildId',
  'status',
  'symbols',
  'start',
  'end',
]);
const ROWS_AT_ONCE = 1000;

function mainTable({ hasHeap, hasSamples, hasTimeline }: TraceInfo): string {
  return hasHeap ? 'types' : hasSamples ? 'functions' : hasTimeline ? 'events' : 'threads';
}

function allowedRows(outgoing: Outgoing, rows: Record<string, Cell>[]): SqlRows {
  const isAllowed = (column: string): boolean =>
    outgoing.sharing.withValues ||
    NAME_FIELDS.has(column) ||
    rows.every((row) => typeof row[column] !== 'string');
  const all = new Set<string>();
  for (const row of rows) for (const column of Object.keys(row)) all.add(column);
  const columns = [...all].filter(isAllowed);
  const cell = (value: Cell = null): Cell =>
    typeof value === 'string' ? outgoing.names().name(value) : value;
  return { columns, rows: rows.values().map((row) => columns.map((column) => cell(row[column]))) };
}

/** A text that a spreadsheet would run as a formula gets an apostrophe. The mark makes Excel read UTF-8. */
function* csvText({ columns, rows }: SqlRows): Generator<string> {
  const options = {
    escape_formulas: true,
    record_delimiter: 'windows',
    // Some locales split at semicolons, and would find a formula after one.
    quoted_match: /[;\t\r\n]/,
    cast: {
      boolean: (value: boolean) => String(Number(value)),
      number: (value: number) => ({ value: String(value), escape_formulas: false }),
    },
  } as const;
  let batch: Cell[][] = [columns];
  yield '\uFEFF';
  for (const row of rows) {
    if (batch.push(row) < ROWS_AT_ONCE) continue;
    yield stringify(batch, options);
    batch = [];
  }
  yield stringify(batch, options);
}

export function writeCsv({ outgoing, order, path }: ExportJob): void {
  const table = order.table ?? { sql: `SELECT * FROM ${mainTable(outgoing.queries.info())}` };
  if ('rows' in table) return writeText(path, csvText(allowedRows(outgoing, table.rows)));
  const sql = new SqlConsole(outgoing.side.data, outgoing.queries);
  try {
    writeText(path, csvText(sql.run(table.sql)));
  } finally {
    sql.close();
  }
}
