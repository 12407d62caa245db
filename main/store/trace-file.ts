import { rmSync } from 'node:fs';
import { crc32 } from 'node:zlib';
import Sqlite, { type Database } from 'better-sqlite3';
import type { Stage } from '../../shared/ingest.ts';
import { InputError, type Problem } from '../../shared/problems.ts';
import type { Column } from '../models/columns.ts';
import { type Chunk, CHUNK_LENGTH, ChunkedColumn, type CodecName, codecFor, CODECS } from './chunks.ts';
import { readRows, writeRows } from './rows.ts';
import { APPLICATION_ID, type Columns, type Rows, schemaSql } from './schema.ts';

/** Another process may be writing a stage of a large heap. */
const BUSY_TIMEOUT_MS = 120_000;

/** Everything that one stage adds to a trace. */
export interface StageResult {
  rows?: { [Table in keyof Rows]?: Rows[Table][] };
  columns?: Partial<Columns>;
  warnings?: Problem[];
}

/** The file has been removed, so opening the input again analyses it afresh. */
export class DamagedTraceError extends InputError {}

/** One analysed trace: a SQLite file in the library. */
export class TraceFile {
  readonly path: string;
  private readonly database: Database;

  constructor(path: string, mode: 'create' | 'existing') {
    this.path = path;
    this.database = new Sqlite(path, { fileMustExist: mode === 'existing', timeout: BUSY_TIMEOUT_MS });
    this.guarded(() => {
      // An analysis can be redone, so it does not wait for the disk; checksums catch a power cut instead.
      // The rollback journal costs nothing for pages that are only appended, where WAL writes them twice.
      this.database.exec('PRAGMA page_size = 65536; PRAGMA synchronous = OFF; PRAGMA trusted_schema = OFF');
    });
  }

  stages(): Stage[] {
    return this.guarded(() => (this.hasSchema() ? this.rows('stages').map(({ name }) => name) : []));
  }

  /** Stores a stage whole or not at all. Does nothing if another process got there first. */
  commit(stage: Stage, { rows = {}, columns = {}, warnings = [] }: StageResult): void {
    const write = (): void => {
      if (!this.hasSchema()) this.database.exec(schemaSql());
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
      for (const [name, column] of Object.entries(columns)) this.writeColumn(name, column);
    };
    this.guarded(() => this.database.transaction(write).immediate());
  }

  rows<Table extends keyof Rows>(table: Table): Rows[Table][] {
    return this.guarded(() => readRows(this.database, table));
  }

  /** A new copy of a whole column, which the caller may release. */
  column<Name extends keyof Columns>(name: Name): Columns[Name] {
    const select = 'SELECT is_float AS isFloat, length FROM columns WHERE name = ?';
    const { isFloat, length } = this.guarded(() => this.database.prepare(select).get(name)) as {
      isFloat: number;
      length: number;
    };
    const column = isFloat ? new Float64Array(length) : new Int32Array(length);
    for (let start = 0; start < length; start += CHUNK_LENGTH)
      column.set(this.readChunk(name, start / CHUNK_LENGTH), start);
    return column as Columns[Name];
  }

  cells(name: keyof Columns): ChunkedColumn {
    return new ChunkedColumn((number) => this.readChunk(name, number));
  }

  close(): void {
    this.database.close();
  }

  private hasSchema(): boolean {
    return this.database.pragma('application_id', { simple: true }) === APPLICATION_ID;
  }

  private writeColumn(name: string, column: Column): void {
    this.database
      .prepare('INSERT INTO columns VALUES (?, ?, ?)')
      .run(name, Number(column instanceof Float64Array), column.length);
    const insert = this.database.prepare('INSERT INTO chunks VALUES (?, ?, ?, ?, ?)');
    for (let start = 0; start < column.length; start += CHUNK_LENGTH) {
      const values = column.subarray(start, start + CHUNK_LENGTH);
      const codec = codecFor(values);
      const data = CODECS[codec].encode(values);
      insert.run(name, start / CHUNK_LENGTH, codec, crc32(data), data);
    }
  }

  private readChunk(name: string, number: number): Chunk {
    const select = 'SELECT codec, crc, data FROM chunks WHERE name = ? AND number = ?';
    const chunk = this.guarded(() => this.database.prepare(select).get(name, number)) as
      { codec: CodecName; crc: number; data: Buffer } | undefined;
    if (!chunk) throw new RangeError(`There is no chunk ${number} of ${name}.`);
    if (crc32(chunk.data) !== chunk.crc) throw this.discard();
    return CODECS[chunk.codec].decode(chunk.data);
  }

  private guarded<T>(action: () => T): T {
    try {
      return action();
    } catch (error) {
      if (!(error instanceof Sqlite.SqliteError)) throw error;
      if (/^SQLITE_(CORRUPT|NOTADB)/.test(error.code)) throw this.discard();
      if (!/^SQLITE_(FULL|IOERR|READONLY|CANTOPEN|BUSY)/.test(error.code)) throw error;
      throw new InputError(
        `its analysis could not be kept in ${this.path}: ${error.message}. Free some space there, or set STILLFRAME_HOME.`,
      );
    }
  }

  private discard(): DamagedTraceError {
    this.database.close();
    rmSync(this.path, { force: true });
    return new DamagedTraceError('its stored analysis was damaged, and has been removed. Open it again.');
  }
}
