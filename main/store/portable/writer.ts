import { constants, crc32, zstdCompressSync } from 'node:zlib';
import Sqlite, { type Database, type Statement } from 'better-sqlite3';
import { InputError } from '../../../shared/input/problems.ts';
import type { Column } from '../../models/columns.ts';
import { CHUNK_LENGTH, encodeChunk } from '../chunks.ts';
import { jsonBatches } from '../json-batches.ts';
import type { PortableColumnName, PortableRows } from './contents.ts';
import {
  APPLICATION_ID,
  FORMAT_VERSION,
  MAX_COLUMN_BYTES,
  MAX_PART_BYTES,
  SCHEMA,
  tableAllowance,
} from './layout.ts';
import { rowCodec } from './validation.ts';

const PART_CHARACTERS = 1e6;
/** Blocks of 1 kB take 4 bytes at least, so this never packs better than a reader believes. */
const LOOSELY = { params: { [constants.ZSTD_c_windowLog]: 10 } };

const tooLarge = (name: string): InputError =>
  new InputError(`its part “${name}” is larger than a .stillframe file can hold. Choose another format.`);

/** Writes a new file, within the limits of its reader. The caller gives it its name once it is whole. */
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
    let [number, bytes, packedBytes] = [0, 0, 0];
    for (const { data } of jsonBatches(rows, PART_CHARACTERS, rowCodec(name).encode)) {
      bytes += data.length;
      if (data.length > MAX_PART_BYTES || bytes > tableAllowance()) throw tooLarge(name);
      let packed = zstdCompressSync(data);
      if (bytes > tableAllowance(packedBytes + packed.length)) packed = zstdCompressSync(data, LOOSELY);
      packedBytes += packed.length;
      this.part(name, number++, 'json', data, packed);
    }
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
      if (length * piece.BYTES_PER_ELEMENT > MAX_COLUMN_BYTES) throw tooLarge(name);
    }
    this.database.prepare('INSERT INTO columns VALUES (?, ?, ?)').run(name, Number(isFloat), length);
  }

  finish(): void {
    this.database.exec('COMMIT');
  }

  close(): void {
    this.database.close();
  }

  private part(
    name: string,
    number: number,
    codec: string,
    data: Uint8Array,
    packed = zstdCompressSync(data),
  ): void {
    this.insertPart.run(name, number, `${codec}+zstd`, crc32(data), packed);
  }
}
