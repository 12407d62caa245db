// The user's SQL runs in a database of its own, in which the trace is only virtual tables. It has no file to harm.
import Sqlite, { type Statement } from 'better-sqlite3';
import type { TraceQueries } from '../../../shared/contract.ts';
import type { Cell } from '../../../shared/exports/formats.ts';
import { InputError } from '../../../shared/input/problems.ts';
import type { Privacy } from '../../store/tables/fields.ts';
import type { TraceData } from '../trace-data.ts';
import { sqlViews, viewsIn } from './views.ts';

/** This is checked before the query is prepared, since merely preparing a pragma can apply it. */
const READING_QUERY = /^(?:\s|--[^\n]*\n|\/\*(?:[^*]|\*(?!\/))*\*\/)*(?:SELECT|WITH|VALUES)\b/i;
const ONLY_READING = 'Only one query that reads can be run: SELECT, WITH or VALUES.';

export interface SqlRows {
  columns: string[];
  /** For a column that is taken straight from a view, its privacy class. */
  classes: (Privacy | null)[];
  rows: IteratorObject<Cell[]>;
}

function cellOf(value: unknown): Cell {
  if (typeof value === 'bigint') return Number.isSafeInteger(Number(value)) ? Number(value) : String(value);
  return Buffer.isBuffer(value) ? `x'${value.toString('hex')}'` : (value as Cell);
}

function failure(error: unknown): unknown {
  if (!(error instanceof Sqlite.SqliteError)) return error;
  const views = /no such table/.test(error.message)
    ? ` The views are ${Object.keys(sqlViews()).join(', ')}.`
    : '';
  return new InputError(`the query failed: ${error.message}.${views}`);
}

export class SqlConsole {
  /** An empty name gives a private file that spills to disk and goes with the process. */
  private readonly database = new Sqlite('');
  private readonly copied = new Set<string>();

  constructor(data: TraceData, queries: TraceQueries) {
    this.database.exec('PRAGMA journal_mode = OFF; PRAGMA cache_size = -65536; PRAGMA query_only = ON');
    for (const [viewName, view] of Object.entries(sqlViews())) {
      for (const name of [viewName, `stream of ${viewName}`])
        this.database.table(name, {
          columns: Object.keys(view.columns),
          *rows() {
            yield* view.rows({ data, queries });
          },
        });
    }
  }

  /** Rows are worked out as they are taken. With `known` rows, only the columns are. */
  run(query: string, known?: Cell[][]): SqlRows {
    try {
      if (!known && this.readsSeveralTimes(this.prepare(query)))
        for (const view of viewsIn(query)) this.copy(view);
      const statement = this.prepare(query).raw().safeIntegers();
      const columns = statement.columns();
      return {
        columns: columns.map(({ name }) => name),
        classes: columns.map(({ table, column }) => privacyOf(table, column)),
        rows: known?.values() ?? cellsOf(statement),
      };
    } catch (error) {
      throw failure(error);
    }
  }

  close(): void {
    this.database.close();
  }

  private prepare(query: string): Statement<[]> {
    if (!READING_QUERY.test(query)) throw new InputError(ONLY_READING);
    try {
      const statement = this.database.prepare<[]>(query).bind();
      if (statement.reader && statement.readonly) return statement;
    } catch (error) {
      // Those of better-sqlite3 itself: a second statement, or a parameter.
      if (error instanceof Sqlite.SqliteError) throw error;
    }
    throw new InputError(`${ONLY_READING} It cannot have parameters.`);
  }

  /** A virtual table has no index, so a join or a recursion over it would take quadratic time. */
  private readsSeveralTimes({ source }: Statement<[]>): boolean {
    const steps = this.database.prepare(`EXPLAIN QUERY PLAN ${source}`).all() as { detail: string }[];
    const reads = steps.filter(({ detail }) => /^(SEARCH|SCAN) /.test(detail));
    return reads.length > 1 && reads.some(({ detail }) => detail.includes('VIRTUAL TABLE'));
  }

  /** A table hides the virtual one of its name. */
  private copy(view: string): void {
    if (this.copied.has(view)) return;
    const { columns: declared, key, indexed = [] } = sqlViews()[view];
    const columns = Object.keys(declared).map(
      (name) => `"${name}"${name === key ? ' INTEGER PRIMARY KEY' : ''}`,
    );
    try {
      this.database.exec(`PRAGMA query_only = OFF; CREATE TABLE copying (${columns.join(', ')});
        INSERT INTO copying SELECT * FROM "stream of ${view}"; ALTER TABLE copying RENAME TO ${view}`);
      this.copied.add(view);
      for (const column of indexed)
        this.database.exec(`CREATE INDEX ${view}_${column} ON ${view} (${column})`);
    } finally {
      this.database.exec('DROP TABLE IF EXISTS copying; PRAGMA query_only = ON');
    }
  }
}

function privacyOf(view: string | null, column: string | null): Privacy | null {
  const found = Object.entries(sqlViews()).find(([name]) => name === view)?.[1];
  return Object.entries(found?.columns ?? {}).find(([name]) => name === column)?.[1].privacy ?? null;
}

function* cellsOf(statement: Statement<[]>): Generator<Cell[]> {
  try {
    for (const row of statement.iterate()) yield (row as unknown[]).map(cellOf);
  } catch (error) {
    throw failure(error);
  }
}
