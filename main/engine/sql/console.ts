// The user's SQL runs in a database of its own, in which the trace is only virtual tables. It has no file to harm.
import Sqlite, { type Statement } from 'better-sqlite3';
import type { TraceQueries } from '../../../shared/contract.ts';
import type { Cell } from '../../../shared/exports/formats.ts';
import { InputError } from '../../../shared/input/problems.ts';
import type { Contents } from '../../models/contents.ts';
import type { Privacy } from '../../store/tables/fields.ts';
import { hasDecimalIds } from '../queries/heap/objects.ts';
import type { TraceData } from '../trace-data.ts';
import { planAccess } from './access.ts';
import { declaredColumns, readsCostlyColumn } from './costly-columns.ts';
import { HeapIndex } from './heap-index.ts';
import { NumberedViews } from './numbered-views.ts';
import { planOf, rereadsVirtualTable, suitsNumberedViews } from './plan.ts';
import { redirected, referencesTo } from './references.ts';
import { ValueColumn } from './value-column.ts';
import type { ViewSource } from './view.ts';
import { sqlViews, viewsIn } from './views.ts';

/** This is checked before the query is prepared, since merely preparing a pragma can apply it. */
const READING_QUERY = /^(?:\s|--[^\n]*\n|\/\*(?:[^*]|\*(?!\/))*\*\/)*(?:SELECT|WITH|VALUES)\b/i;
const ONLY_READING = 'Only one query that reads can be run: SELECT, WITH or VALUES.';

const VALUE_OF = 'value of object';

export interface SqlRows {
  columns: string[];
  /** For a column that is taken straight from a view, its privacy class. */
  classes: (Privacy | null)[];
  /** It uses the `value` of objects, in a column or in any other way. */
  readsValues: boolean;
  notes: string[];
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
  private readonly source: Required<ViewSource>;
  private readonly contents: () => Contents | null;
  private readonly numbered: NumberedViews;

  constructor(data: TraceData, queries: TraceQueries, contents: () => Contents | null = () => null) {
    this.contents = contents;
    const values = new ValueColumn(data, contents);
    const source = (this.source = { data, queries, heap: new HeapIndex(data), values });
    this.database.function(VALUE_OF, { deterministic: true }, (object: unknown) =>
      source.values.of(Number(object)),
    );
    this.numbered = new NumberedViews(this.database, source);
    this.database.exec('PRAGMA journal_mode = OFF; PRAGMA cache_size = -65536; PRAGMA query_only = ON');
    for (const [viewName, view] of Object.entries(sqlViews())) {
      for (const name of [viewName, `stream of ${viewName}`])
        this.database.table(name, {
          columns: Object.keys(view.columns),
          *rows() {
            // It works out every column of every row, so a query that reads `value` never runs on it.
            yield* view.rows({ ...source, values: undefined });
          },
        });
    }
  }

  /** Rows are worked out as they are taken. With `known` rows, only the columns are. */
  run(query: string, known?: Cell[][]): SqlRows {
    try {
      // The window asks while the analysis goes on.
      if (!this.source.heap.hasDominators) this.source.heap = new HeapIndex(this.source.data);
      // The dump may have gone or changed since the last query.
      this.source.values = new ValueColumn(this.source.data, this.contents);
      const columns = this.prepare(query).columns();
      const readsValues =
        viewsIn(query).some((view) => view === 'objects' || view === 'roots') &&
        readsCostlyColumn(query, sqlViews());
      const note = readsValues && this.source.heap.objectCount > 0 ? this.source.values.note : null;
      return {
        readsValues,
        notes: note === null ? [] : [note],
        columns: columns.map(({ name }) => name),
        classes: columns.map(({ table, column }) => privacyOf(table, column)),
        rows: known?.values() ?? cellsOf(this.prepare(this.arrange(query, readsValues)).raw().safeIntegers()),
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

  /** Makes what the query needs to run fast, and gives the text to run. */
  private arrange(query: string, readsValues: boolean): string {
    this.database.exec('PRAGMA query_only = OFF');
    try {
      const views = viewsIn(query);
      const isJoin = rereadsVirtualTable(planOf(this.database, query));
      if (isJoin) for (const view of views) if (!sqlViews()[view].numbering) this.copy(view);
      const direct = this.overNumberedViews(query);
      if (direct === null && (isJoin || readsValues)) for (const view of views) this.copy(view);
      return direct ?? query;
    } finally {
      this.database.exec('PRAGMA query_only = ON');
    }
  }

  /** The query with its numbered views read in place, or null if it has none or is better off with copies. */
  private overNumberedViews(query: string): string | null {
    if (this.source.heap.objectCount === 0) return null;
    const views = viewsIn(query).filter((view) => sqlViews()[view].numbering && !this.copied.has(view));
    const references = referencesTo(views, query, this.database);
    if (references.length === 0) return null;
    try {
      const tables = planAccess(query, references, this.copied, hasDecimalIds(this.source.data)).map(
        (access, at) => this.numbered.reach(references[at].view, access),
      );
      const direct = redirected(query, references, tables);
      return suitsNumberedViews(planOf(this.database, direct)) ? direct : null;
    } catch (error) {
      // It asks for what only a table has, such as a rowid.
      if (error instanceof Sqlite.SqliteError && error.code === 'SQLITE_ERROR') return null;
      throw error;
    }
  }

  /** A table hides the virtual one of its name. */
  private copy(view: string): void {
    if (this.copied.has(view)) return;
    const { columns: declared, indexed = [] } = sqlViews()[view];
    const columns = declaredColumns(sqlViews()[view], VALUE_OF);
    const stored = Object.keys(declared).flatMap((name) => (declared[name].isCostly ? [] : [`"${name}"`]));
    try {
      this.database.exec(`CREATE TABLE copying (${columns.join(', ')});
        INSERT INTO copying SELECT ${stored.join()} FROM "stream of ${view}"; ALTER TABLE copying RENAME TO ${view}`);
      this.copied.add(view);
      for (const column of indexed)
        this.database.exec(`CREATE INDEX ${view}_${column} ON ${view} (${column})`);
      // Without its size, the planner might not put it before a view that it gives keys to.
      this.database.exec(`PRAGMA analysis_limit = 1000; ANALYZE ${view}`);
    } finally {
      this.database.exec('DROP TABLE IF EXISTS copying');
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
