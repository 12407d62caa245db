import { crc32 } from 'node:zlib';
import Sqlite, { type Database } from 'better-sqlite3';
import { type Stage, STAGES } from '../../shared/input/ingest.ts';
import { InputError, type Problem } from '../../shared/input/problems.ts';
import type { Column } from '../models/columns.ts';
import type { ColumnSink } from '../models/streamed-table.ts';
import {
  CHUNK_LENGTH,
  type ColumnReader,
  decodeChunk,
  encodeChunk,
  type EncodedChunk,
  wholeColumn,
} from './chunks.ts';
import { CHOOSE_FOLDER, MAKE_ROOM, tryToRemove } from './library.ts';
import { ChecksumError, readRows, writeRows } from './rows.ts';
import { APPLICATION_ID, COLUMNS, type Columns, type Rows, SCHEMA } from './schema.ts';

/** Another process may be writing a stage of a large heap. */
const BUSY_TIMEOUT_MS = 120_000;
/** The schema is part of a file's name, so a different schema means damage. */
const SCHEMA_DAMAGE = /^(no such (column|table)|unsupported file format)|already exists$/;

/** Delta encoding would save a shorter column a megabyte at most, and would run before the JIT compiles it. */
const MIN_STEPPED_LENGTH = 2 * CHUNK_LENGTH;

/** Everything that one stage adds to a trace. */
export interface StageResult {
  rows?: { [Table in keyof Rows]?: Rows[Table][] };
  columns?: Partial<Columns>;
  warnings?: Problem[];
}

/** The file has been removed, so opening the input again analyses it afresh. */
export class DamagedTraceError extends InputError {
  override name = 'DamagedTraceError';
}

/** By its name, which is what is left of its class once it has come from a worker. */
export const isDamagedTrace = (error: unknown): boolean =>
  error instanceof InputError && error.name === 'DamagedTraceError';

/** One analysed trace: a SQLite file in the library. It caches nothing; `TraceData` does. */
export class TraceFile {
  readonly path: string;
  private readonly database: Database;

  constructor(path: string, mode: 'create' | 'existing') {
    this.path = path;
    this.database = this.guarded(
      () => new Sqlite(path, { fileMustExist: mode === 'existing', timeout: BUSY_TIMEOUT_MS }),
    );
    this.guarded(() => {
      // An analysis can be redone, so it does not wait for the disk; checksums catch a power cut instead.
      // The rollback journal costs nothing for pages that are only appended, where WAL writes them twice.
      this.database.exec('PRAGMA page_size = 65536; PRAGMA synchronous = OFF; PRAGMA trusted_schema = OFF');
    });
  }

  /** In their usual order, whichever was stored first. */
  stages(): Stage[] {
    const stored = this.guarded(() => (this.hasSchema() ? this.rows('stages').map(({ name }) => name) : []));
    return STAGES.filter((stage) => stored.includes(stage));
  }

  /** Stores a stage whole or not at all. Does nothing if another process got there first. */
  commit(stage: Stage, { rows = {}, columns = {}, warnings = [] }: StageResult): void {
    const write = (): void => {
      if (!this.hasSchema()) this.database.exec(SCHEMA);
      if (this.stages().includes(stage)) return;
      const all = {
        ...rows,
        stages: [{ name: stage }],
        warnings: warnings.map(({ message, remedy = null, nativeOnly = false }) => ({
          message,
          remedy,
          nativeOnly,
        })),
      };
      for (const [table, values] of Object.entries(all))
        writeRows(this.database, table as keyof Rows, values);
      for (const [name, column] of Object.entries(columns))
        this.writeColumn(name, column, 0, column.length >= MIN_STEPPED_LENGTH);
    };
    this.guarded(() => this.database.transaction(write).immediate());
  }

  /**
   * For columns too long to hold. Nothing reads them until their stage is committed, and a stage that is run
   * again writes the same chunks, so each can be a short transaction that keeps no reader waiting.
   */
  columnSink(): ColumnSink {
    const write = this.database.transaction((chunk: number, columns: Record<string, Column>) => {
      for (const [name, values] of Object.entries(columns)) this.writeColumn(name, values, chunk, true);
    });
    return {
      chunkLength: CHUNK_LENGTH,
      put: (chunk, columns) => this.guarded(() => write.immediate(chunk, columns)),
    };
  }

  /** Reads a table anew at each call. */
  rows<Table extends keyof Rows>(table: Table): Rows[Table][] {
    return this.guarded(() => readRows(this.database, table));
  }

  /** A new copy of a whole column, which the caller may change or release. */
  column<Name extends keyof Columns>(name: Name): Columns[Name] {
    return wholeColumn(this.columnReader(name)) as Columns[Name];
  }

  has(name: keyof Columns): boolean {
    return (
      this.guarded(() => this.database.prepare('SELECT 1 FROM columns WHERE name = ?').get(name)) !==
      undefined
    );
  }

  length(name: keyof Columns): number {
    return this.columnReader(name).length;
  }

  columnReader(name: keyof Columns): ColumnReader {
    const describe = 'SELECT is_float AS isFloat, length FROM columns WHERE name = ?';
    const stored = this.guarded(() => this.database.prepare(describe).get(name)) as
      { isFloat: number; length: number } | undefined;
    if (!stored)
      throw new RangeError(`The stage ${COLUMNS[name].stage}, which has ${name}, is not stored yet.`);
    const select = this.database.prepare('SELECT codec, crc, data FROM chunks WHERE name = ? AND number = ?');
    return {
      length: stored.length,
      allocate: (length) => (stored.isFloat ? new Float64Array(length) : new Int32Array(length)),
      read: (number, target) => {
        const chunk = this.guarded(() => select.get(name, number)) as
          (EncodedChunk & { crc: number }) | undefined;
        if (!chunk) throw new RangeError(`There is no chunk ${number} of ${name}.`);
        if (crc32(chunk.data) !== chunk.crc) throw this.discard();
        decodeChunk(chunk, target);
      },
    };
  }

  close(): void {
    this.database.close();
  }

  private hasSchema(): boolean {
    return this.database.pragma('application_id', { simple: true }) === APPLICATION_ID;
  }

  private writeColumn(name: string, column: Column, firstChunk: number, mayStep: boolean): void {
    this.database
      .prepare(
        'INSERT INTO columns VALUES (?, ?, ?) ON CONFLICT DO UPDATE SET length = max(length, excluded.length)',
      )
      .run(name, Number(column instanceof Float64Array), firstChunk * CHUNK_LENGTH + column.length);
    const insert = this.database.prepare('INSERT OR IGNORE INTO chunks VALUES (?, ?, ?, ?, ?)');
    for (let start = 0; start < column.length; start += CHUNK_LENGTH) {
      const { codec, data } = encodeChunk(column.subarray(start, start + CHUNK_LENGTH), mayStep);
      insert.run(name, firstChunk + start / CHUNK_LENGTH, codec, crc32(data), data);
    }
  }

  private guarded<T>(action: () => T): T {
    try {
      return action();
    } catch (error) {
      if (error instanceof ChecksumError) throw this.discard();
      if (!(error instanceof Sqlite.SqliteError)) throw error;
      if (/^SQLITE_(CORRUPT|NOTADB)/.test(error.code) || SCHEMA_DAMAGE.test(error.message))
        throw this.discard();
      if (!/^SQLITE_(FULL|IOERR|READONLY|CANTOPEN|BUSY)/.test(error.code)) throw error;
      const advice = /^SQLITE_(FULL|IOERR)/.test(error.code) ? MAKE_ROOM : CHOOSE_FOLDER;
      throw new InputError(`its analysis could not be kept in ${this.path}: ${error.message}. ${advice}`);
    }
  }

  private discard(): DamagedTraceError {
    this.database.close();
    // Windows keeps a file that another process has open. The last one to notice the damage removes it.
    [this.path, `${this.path}-journal`].forEach(tryToRemove);
    return new DamagedTraceError('its stored analysis was damaged, and has been removed. Open it again.');
  }
}
