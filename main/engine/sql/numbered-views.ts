// A numbered view, as ordinary SQL views: one for each way to reach its rows. Each lists row numbers, and has a
// function for each column, so SQLite works out only the cells that a query reads.
import type { Database } from 'better-sqlite3';
import { bucketed } from '../../models/columns.ts';
import { CHUNK_LENGTH } from '../../store/chunks.ts';
import { type Access, isById } from './access.ts';
import type { Numbering, SqlValue, View, ViewColumn, ViewSource } from './view.ts';
import { sqlViews } from './views.ts';

/** A long series is pieces of this length, each joined with its offsets. */
const PIECE = 4096;
/** After this many reads in another chunk than the one before, a whole column is cheaper than its chunks. */
const MAX_JUMPS = 2000;

/** The aliases by which a query's plan is checked. */
export const [KEYS, IDS, PIECES, OFFSETS] = ['$keys', '$ids', '$pieces', '$offsets'];

interface Selection {
  from: string;
  /** The row's number. */
  row: string;
  where?: string;
  /** The columns that need no function. */
  known?: Record<string, string>;
}

type NumberedView = View & { numbering: Numbering };

export class NumberedViews {
  private readonly database: Database;
  private readonly source: ViewSource;
  private readonly made = new Set<string>();

  constructor(database: Database, source: ViewSource) {
    this.database = database;
    this.source = source;
  }

  /** The name of an SQL view with the same rows and columns as `name`. The database must be writable. */
  reach(name: string, access: Access): string {
    const view = sqlViews()[name] as NumberedView;
    return this.once(`${name} ${Object.values(access).join(' ')}`, (made) => {
      const { from, row, where = 'TRUE', known = {} } = this.select(name, view, access);
      if (view.key) known[view.key] = row;
      const cells = Object.entries(view.columns).map(([title, column]) => {
        const cell = known[title] ?? this.cell(`${name}.${title}`, column, row);
        // With the affinity of a text, an id equals the same digits without quotes.
        return `${title === 'id' && !isById(access) ? `CAST(${cell} AS TEXT)` : cell} AS "${title}"`;
      });
      this.database.exec(`CREATE VIEW "${made}" AS SELECT ${cells.join(', ')} FROM ${from} WHERE ${where}`);
    });
  }

  private once(name: string, make: (name: string) => void): string {
    if (!this.made.has(name)) make(name);
    this.made.add(name);
    return name;
  }

  private select(name: string, view: NumberedView, access: Access): Selection {
    const { count, has, byObject } = view.numbering;
    // As a subquery it is tested last, so only for rows that pass the user's conditions.
    const filter = (row: string): string | undefined =>
      has && `(SELECT ${this.call(`${name} has`, (number) => Number(has(number, this.source)), row)})`;
    if (access.by === 'group') return this.grouped(name, view, access.columns);
    if (access.by === 'scan') {
      const series = this.series(count(this.source));
      return { ...series, where: filter(series.row) };
    }
    const { column } = access;
    if (column === 'id') return this.byId(name, view);
    const objects = access.by === 'key' ? this.keys() : this.series(this.source.heap.objectCount);
    if (column === view.key) return { ...objects, where: filter(objects.row) };
    // A virtual table of better-sqlite3 claims a cost that would drown all others in a plan, so this is JSON.
    const list = (object: number): string =>
      JSON.stringify(this.among(view, byObject[column](object, this.source)));
    return {
      from: `${objects.from} JOIN json_each(${this.call(`${name} with ${column}`, list, objects.row)}) AS found`,
      row: 'found.value',
      known: { [column]: objects.row },
    };
  }

  private byId(name: string, view: NumberedView): Selection {
    const find = (id: string): number[] => this.among(view, view.numbering.byId!(id, this.source));
    const rows = this.once(`${name} with id`, (table) =>
      this.database.table(table, {
        columns: ['number'],
        parameters: ['id'],
        *rows(id: unknown) {
          if (typeof id === 'string') for (const row of find(id)) yield [BigInt(row)];
        },
      }),
    );
    return { from: `"${rows}" AS "${IDS}"`, row: `"${IDS}".number`, known: { id: `"${IDS}".id` } };
  }

  private among({ numbering: { has } }: NumberedView, numbers: Iterable<number>): number[] {
    return has ? [...numbers].filter((number) => has(number, this.source)) : [...numbers];
  }

  /**
   * Every object's number, to be searched by equality only. A virtual table of better-sqlite3 fails a query that
   * compares its parameter in any other way too, or with a table that is read later. FTS5 takes the one
   * comparison that it can use and passes it on to its content, so it stands in front. Nothing is indexed.
   */
  private keys(): Selection {
    const { objectCount } = this.source.heap;
    const keys = this.once('object numbers', (name) => {
      this.database.table('object number', {
        columns: ['unused'],
        parameters: ['key'],
        *rows(key: unknown) {
          const isNumeric = typeof key === 'number' || (typeof key === 'string' && /^\d+$/.test(key));
          const object = isNumeric ? Number(key) : -1;
          if (Number.isInteger(object) && object >= 0 && object < objectCount) yield [null];
        },
      });
      this.database.exec(
        `CREATE VIRTUAL TABLE "${name}" USING fts5(unused, content='object number', content_rowid=key)`,
      );
    });
    return { from: `"${keys}" AS "${KEYS}"`, row: `"${KEYS}".rowid` };
  }

  private series(length: number): Selection {
    return this.pieces(`series of ${length}`, [], () => [{ values: [], start: 0, end: length }]);
  }

  /** The rows that agree in `columns` lie together, so grouping needs no sort, and a filter skips whole groups. */
  private grouped(
    name: string,
    { columns: declared, numbering }: NumberedView,
    columns: string[],
  ): Selection {
    const { source } = this;
    const table = `${name} groups of ${columns.join()}`;
    const { from, row } = this.pieces(table, columns, () => {
      const groups = new Map<string, number>();
      const values: SqlValue[][] = [];
      const groupOfSite = new Int32Array(source.data.rows('sites').length).fill(-2);
      const groupOfRow = source.data.column('site').map((site, object) => {
        if (groupOfSite[site] !== -2) return groupOfSite[site];
        if (numbering.has?.(object, source) === false) return (groupOfSite[site] = -1);
        const cells = columns.map((column) => declared[column].read(object as never, source));
        const key = JSON.stringify(cells.map((cell) => (cell === null ? null : String(cell))));
        if (!groups.has(key)) groups.set(key, values.push(cells) - 1);
        return (groupOfSite[site] = groups.get(key)!);
      });
      const { first, members } = bucketed(groupOfRow, values.length);
      for (const [title, column] of Object.entries(declared)) {
        const read = this.reader(column);
        this.define(`${table}.${title}`, (at) => read(members[at]));
      }
      return values.map((cells, group) => ({ values: cells, start: first[group], end: first[group + 1] }));
    });
    const known = Object.keys(declared).map((title): [string, string] => [
      title,
      columns.includes(title) ? `"${PIECES}"."${title}"` : `"${table}.${title}"(${row})`,
    ]);
    return { from, row: `"${table}.object"(${row})`, known: Object.fromEntries(known) };
  }

  /** The numbers of some ranges, listed by SQLite itself, each with its range's `values` in `columns`. */
  private pieces(
    table: string,
    columns: string[],
    ranges: () => { values: SqlValue[]; start: number; end: number }[],
  ): Selection {
    const { database } = this;
    const offsets = this.once('piece offsets', (name) =>
      database.exec(`CREATE TABLE "${name}" (offset INTEGER PRIMARY KEY);
        WITH RECURSIVE up(n) AS (SELECT 0 UNION ALL SELECT n + 1 FROM up LIMIT ${PIECE})
        INSERT INTO "${name}" SELECT n FROM up`),
    );
    const pieces = this.once(table, (name) => {
      const list = columns.map((column) => `"${column}"`);
      const found = ranges();
      database.exec(`CREATE TABLE "${name}" (${['start', 'length', ...list].join()})`);
      const insert = database.prepare(`INSERT INTO "${name}" VALUES (?, ?${', ?'.repeat(list.length)})`);
      database.transaction(() => {
        for (const { values, start, end } of found)
          for (let at = start; at < end; at += PIECE)
            insert.run(BigInt(at), BigInt(Math.min(PIECE, end - at)), ...values);
      })();
      if (list.length > 0) database.exec(`CREATE INDEX "${name} index" ON "${name}" (${list.join()})`);
      // Told how many rows these are, the planner would rather go through keys, which cannot be listed.
      database.exec(`ANALYZE sqlite_schema;
        INSERT INTO sqlite_stat1 VALUES ('${name}', NULL, '10'), ('${offsets}', NULL, '${PIECE}');
        ANALYZE sqlite_schema`);
    });
    // CROSS JOIN would fix the order of the user's other tables too.
    return {
      from: `"${pieces}" AS "${PIECES}" JOIN "${offsets}" AS "${OFFSETS}" ON "${OFFSETS}".offset BETWEEN 0 AND "${PIECES}".length - 1`,
      row: `("${PIECES}".start + "${OFFSETS}".offset)`,
    };
  }

  private cell(name: string, column: ViewColumn<never>, row: string): string {
    return this.call(name, this.reader(column), row);
  }

  private reader({ read, stored }: ViewColumn<never>): (row: number) => SqlValue {
    const { source } = this;
    let [last, jumps] = [0, 0];
    return (row) => {
      if ((row ^ last) >= CHUNK_LENGTH && ++jumps === MAX_JUMPS)
        for (const name of stored ?? []) source.data.column(name);
      last = row;
      return read(row as never, source);
    };
  }

  private call(name: string, read: (row: number) => SqlValue, row: string): string {
    this.define(name, read);
    return `"${name}"(${row})`;
  }

  private define(name: string, read: (row: number) => SqlValue): void {
    this.once(name, () =>
      this.database.function(name, { deterministic: true }, read as (row: unknown) => SqlValue),
    );
  }
}
