// A `.stillframe` file comes from someone else: its schema, lengths, checksums and rows are all checked.
import { crc32, zstdDecompressSync } from 'node:zlib';
import Sqlite, { type Database } from 'better-sqlite3';
import { InputError } from '../../../shared/input/problems.ts';
import type { Column } from '../../models/columns.ts';
import { CHUNK_LENGTH, type CodecName, decodeChunk } from '../chunks.ts';
import {
  PORTABLE_COLUMNS,
  type PortableColumnName,
  type PortableColumns,
  type PortableRows,
} from './contents.ts';
import { FORMAT_VERSION, MAX_COLUMN_BYTES, MAX_PART_BYTES, SCHEMA, tableAllowance } from './layout.ts';
import { rowCodec } from './validation.ts';

interface Part {
  codec: string;
  crc: number;
  data: Buffer;
}

const VALUE_BYTES: Record<string, number> = { 'u8+zstd': 1, 'u16+zstd': 2, 'steps+zstd': 0 };
const MAX_CHUNK_BYTES = CHUNK_LENGTH * Float64Array.BYTES_PER_ELEMENT;

export const damaged = (detail: string): InputError =>
  new InputError(`it is a damaged Stillframe trace: ${detail}. Ask its sender to share it again.`);

function unpacked({ crc, data }: Part, maxOutputLength: number): Uint8Array {
  // A copy, so that its values are aligned.
  const bytes = new Uint8Array(zstdDecompressSync(data, { maxOutputLength }));
  if (crc32(bytes) !== crc) throw new RangeError('wrong checksum');
  return bytes;
}

export class PortableReader {
  private readonly database: Database;

  constructor(path: string) {
    this.database = reading('its header', () => new Sqlite(path, { readonly: true, fileMustExist: true }));
    try {
      reading('its header', () => this.checkContainer());
    } catch (error) {
      this.close();
      throw error;
    }
  }

  table<Name extends keyof PortableRows>(name: Name): PortableRows[Name][] {
    return reading(`its table ${name}`, () => {
      const { decode } = rowCodec(name);
      const rows: PortableRows[Name][] = [];
      let [bytes, packedBytes] = [0, 0];
      for (let number = 0, count = this.partCount(name); number < count; number++) {
        const part = this.part(name, number);
        const text = unpacked(part, MAX_PART_BYTES);
        packedBytes += part.data.length;
        if ((bytes += text.length) > tableAllowance(packedBytes)) throw tooLarge(name);
        for (const row of JSON.parse(new TextDecoder().decode(text)) as unknown[]) rows.push(decode(row));
      }
      return rows;
    });
  }

  /** 0 for a column that the file does not have. */
  length(name: PortableColumnName): number {
    return this.describe(name).length;
  }

  column<Name extends PortableColumnName>(name: Name): PortableColumns[Name] {
    const { length, Values } = this.describe(name);
    if (length * Values.BYTES_PER_ELEMENT > MAX_COLUMN_BYTES) throw tooLarge(name);
    const column = new Values(length);
    let start = 0;
    for (const piece of this.pieces(name)) column.set(piece, CHUNK_LENGTH * start++);
    return column as PortableColumns[Name];
  }

  /** A chunk at a time, and one at least. */
  *pieces(name: PortableColumnName): Generator<Column> {
    const { length, Values } = this.describe(name);
    if (length === 0) yield new Values(0);
    for (let start = 0; start < length; start += CHUNK_LENGTH) {
      const piece = new Values(Math.min(CHUNK_LENGTH, length - start));
      reading(`its column ${name}`, () => {
        const part = this.part(name, start / CHUNK_LENGTH);
        const data = unpacked(part, MAX_CHUNK_BYTES);
        const width = part.codec === 'raw+zstd' ? piece.BYTES_PER_ELEMENT : VALUE_BYTES[part.codec];
        if (width !== 0 && data.length !== width * piece.length) throw new RangeError('wrong length');
        decodeChunk({ codec: part.codec.split('+')[0] as CodecName, data }, piece);
      });
      yield piece;
    }
  }

  close(): void {
    this.database.close();
  }

  private checkContainer(): void {
    this.database.exec('PRAGMA trusted_schema = OFF; PRAGMA cell_size_check = ON');
    const version = this.database.pragma('user_version', { simple: true }) as number;
    if (version > FORMAT_VERSION)
      throw new InputError(
        `it was shared by a newer Stillframe (format version ${version}; this one reads up to ${FORMAT_VERSION}). Update Stillframe.`,
      );
    const schema = this.database.prepare('SELECT sql FROM sqlite_schema ORDER BY name').pluck().all();
    if (version < 1 || JSON.stringify(schema) !== JSON.stringify(SCHEMA))
      throw damaged('its tables are not those that Stillframe writes');
  }

  private describe(name: PortableColumnName): {
    length: number;
    Values: Int32ArrayConstructor | Float64ArrayConstructor;
  } {
    return reading(`its column ${name}`, () => {
      const type = PORTABLE_COLUMNS[name]?.type;
      const select = 'SELECT is_float AS isFloat, length FROM columns WHERE name = ?';
      const { isFloat, length } = (this.database.prepare(select).get(name) as
        { isFloat: number; length: number } | undefined) ?? { isFloat: type === 'float', length: 0 };
      const isRightType = type === 'either' || (type === 'float') === Boolean(isFloat);
      const hasItsParts = Math.ceil(length / CHUNK_LENGTH) === this.partCount(name);
      if (!isRightType || !hasItsParts || !Number.isInteger(length) || length < 0) throw new RangeError(name);
      return { length, Values: isFloat ? Float64Array : Int32Array };
    });
  }

  private partCount(name: string): number {
    return this.database.prepare('SELECT count(*) FROM parts WHERE name = ?').pluck().get(name) as number;
  }

  private part(name: string, number: number): Part {
    const select = 'SELECT codec, crc, data FROM parts WHERE name = ? AND number = ?';
    return this.database.prepare(select).get(name, number) as Part;
  }
}

const tooLarge = (name: string): InputError =>
  new InputError(`its part “${name}” would take more memory than Stillframe allows.`);

function reading<T>(what: string, read: () => T): T {
  try {
    return read();
  } catch (error) {
    throw error instanceof InputError ? error : damaged(`${what} cannot be read`);
  }
}
