import { crc32, zstdCompressSync } from 'node:zlib';
import Sqlite, { type Database, type Statement } from 'better-sqlite3';
import type { Column } from '../../models/columns.ts';
import { CHUNK_LENGTH, encodeChunk } from '../chunks.ts';
import { jsonBatches } from '../json-batches.ts';
import type { PortableColumnName } from './columns.ts';
import { APPLICATION_ID, FORMAT_VERSION, SCHEMA } from './layout.ts';
import { type PortableRows, rowSchemas } from './tables.ts';

const PART_CHARACTERS = 1e6;

/** Writes a new file. The caller gives it its name once it is whole. */
export class PortableWriter {
  private readonly database: Database;
  private readonly insertPart: Statement;

  constructor(path: string) {
    this.database = new Sqlite(path);
    this.database.exec(`PRAGMA journal_mode = OFF; PRAGMA synchronous = OFF; BEGIN; ${SCHEMA.join(';')};
      PRAGMA application_id = ${APPLICATION_ID}; PRAGMA user_version = ${FORMAT_VERSION}`);
    this.insertPart = this.database.prepare('INSERT INTO parts VALUES (?, ?, ?, ?, ?)');
  }

  /** Fields that the format does not list are left out. */
  table<Name extends keyof PortableRows>(name: Name, rows: PortableRows[Name][]): void {
    const schema = rowSchemas()[name];
    let number = 0;
    for (const { data } of jsonBatches(rows, PART_CHARACTERS, (row) => schema.parse(row)))
      this.part(name, number++, 'json', data);
  }

  /** There must be one piece at least, and all but the last must be whole chunks. */
  column(name: PortableColumnName, pieces: Iterable<Column>): void {
    let [length, isFloat] = [0, false];
    for (const piece of pieces) {
      isFloat = piece instanceof Float64Array;
      for (let start = 0; start < piece.length; start += CHUNK_LENGTH) {
        const { codec, data } = encodeChunk(piece.subarray(start, start + CHUNK_LENGTH));
        this.part(name, (length + start) / CHUNK_LENGTH, codec, data);
      }
      length += piece.length;
    }
    this.database.prepare('INSERT INTO columns VALUES (?, ?, ?)').run(name, Number(isFloat), length);
  }

  finish(): void {
    this.database.exec('COMMIT');
  }

  close(): void {
    this.database.close();
  }

  private part(name: string, number: number, codec: string, data: Uint8Array): void {
    this.insertPart.run(name, number, `${codec}+zstd`, crc32(data), zstdCompressSync(data));
  }
}
