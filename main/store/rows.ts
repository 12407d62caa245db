// A table is stored as batches of JSON, which is several times quicker both ways than a SQL row for each.
import { crc32 } from 'node:zlib';
import type { Database } from 'better-sqlite3';
import type { SourceLocation } from '../../shared/source.ts';
import { Interner } from '../models/interning.ts';
import { jsonBatches } from './json-batches.ts';
import { type Rows, TABLES } from './schema.ts';
import type { FieldType } from './tables/fields.ts';

const BATCH_CHARACTERS = 1 << 18;

export class ChecksumError extends Error {}

const fieldsOf = (table: keyof Rows): [string, FieldType][] => Object.entries<FieldType>(TABLES[table]);

function rowCount(database: Database, table: keyof Rows): number {
  return database.prepare('SELECT total(length) FROM batches WHERE name = ?').pluck().get(table) as number;
}

/** Appends rows, and the source locations that they name. */
export function writeRows<Table extends keyof Rows>(
  database: Database,
  table: Table,
  rows: Rows[Table][],
): void {
  if (rows.length === 0) return;
  const fields = fieldsOf(table);
  const insert = database.prepare('INSERT INTO batches VALUES (?, ?, ?, ?, ?)');
  const locations = new Interner<string, SourceLocation>();
  const [firstRow, firstLocation] = [rowCount(database, table), rowCount(database, 'locations')];
  // No source has a line beyond the safe integers.
  const numberOf = (location?: SourceLocation | null): number | null =>
    location && Number.isSafeInteger(location.line)
      ? firstLocation + locations.intern(JSON.stringify(location), () => location)
      : null;
  const valuesOf = (row: object): unknown[] =>
    fields.map((field) => {
      const value = (row as Record<string, unknown>)[field[0]];
      return field[1] === 'location' ? numberOf(value as SourceLocation | null) : value;
    });
  for (const { first, length, data } of jsonBatches(rows, BATCH_CHARACTERS, valuesOf))
    insert.run(table, firstRow + first, length, crc32(data), data);
  writeRows(database, 'locations', locations.values);
}

export function readRows<Table extends keyof Rows>(database: Database, table: Table): Rows[Table][] {
  const select = 'SELECT crc, data FROM batches WHERE name = ? ORDER BY first';
  const batches = database.prepare(select).all(table) as { crc: number; data: Buffer }[];
  if (batches.length === 0) return [];
  const fields = fieldsOf(table);
  const locations = fields.some(([, type]) => type === 'location') ? readRows(database, 'locations') : [];
  // An object that gains many properties one by one becomes a hash table, several times the size.
  const blank = Object.fromEntries(fields.map(([field]) => [field, null]));
  const rowOf = (values: unknown[]): unknown => {
    const row: Record<string, unknown> = { ...blank };
    for (let index = 0; index < fields.length; index++) {
      const value = values[index];
      if (value !== null)
        row[fields[index][0]] = fields[index][1] === 'location' ? locations[value as number] : value;
    }
    return row;
  };
  return batches.flatMap(({ crc, data }) => {
    if (crc32(data) !== crc) throw new ChecksumError();
    return (JSON.parse(data.toString()) as unknown[][]).map(rowOf);
  }) as Rows[Table][];
}
