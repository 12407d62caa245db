// A table is stored as batches of JSON, which is several times quicker both ways than a SQL row for each.
import { crc32 } from 'node:zlib';
import type { Database } from 'better-sqlite3';
import type { SourceLocation } from '../../shared/source/location.ts';
import { Interner } from '../models/interning.ts';
import { jsonBatches } from './json-batches.ts';
import { type Rows, TABLES } from './schema.ts';
import type { AnyField } from './tables/fields.ts';

const BATCH_CHARACTERS = 1 << 18;

export class ChecksumError extends Error {}

type Row = Record<string, unknown>;

/** Most fields of most tables repeat, across the rows or within each. Those are stored, and held in memory, once. */
interface Layout {
  /** The same in every row. */
  common: string[];
  /** Stored for each row. */
  own: string[];
  /** In every row the same as one of `own`. */
  copies: [field: string, original: string][];
}

type Head = [layout: Layout, commonValues: unknown[]];

function typesOf(table: keyof Rows): Record<string, AnyField['type']> {
  const fields: Record<string, AnyField> = TABLES[table].fields;
  return Object.fromEntries(Object.entries(fields).map(([name, { type }]) => [name, type]));
}

function layoutOf(rows: Row[], fields: string[]): Layout {
  const layout: Layout = { common: [], own: [], copies: [] };
  for (const field of fields) {
    const first = rows[0][field];
    if (rows.every((row) => row[field] === first)) {
      layout.common.push(field);
      continue;
    }
    const original = layout.own.find((other) => rows.every((row) => row[field] === row[other]));
    if (original === undefined) layout.own.push(field);
    else layout.copies.push([field, original]);
  }
  return layout;
}

function rowCount(database: Database, table: keyof Rows): number {
  return database.prepare('SELECT total(length) FROM batches WHERE name = ?').pluck().get(table) as number;
}

/** Appends rows, and the source locations that they name. */
export function writeRows<Table extends keyof Rows>(
  database: Database,
  table: Table,
  tableRows: Rows[Table][],
): void {
  if (tableRows.length === 0) return;
  const rows = tableRows as object[] as Row[];
  const insert = database.prepare('INSERT INTO batches VALUES (?, ?, ?, ?, ?, ?)');
  const locations = new Interner<string, SourceLocation>();
  const [firstRow, firstLocation] = [rowCount(database, table), rowCount(database, 'locations')];
  // No source has a line beyond the safe integers.
  const numberOf = (location?: SourceLocation | null): number | null =>
    location && Number.isSafeInteger(location.line)
      ? firstLocation + locations.intern(JSON.stringify(location), () => location)
      : null;
  const types = typesOf(table);
  const stored = (row: Row, field: string): unknown =>
    types[field] === 'location' ? numberOf(row[field] as SourceLocation | null) : row[field];
  const layout = layoutOf(rows, Object.keys(types));
  const common = layout.common.map((field) => stored(rows[0], field));
  const head = JSON.stringify([layout, common] satisfies Head);
  const valuesOf = (row: Row): unknown[] => layout.own.map((field) => stored(row, field));
  for (const { first, length, data } of jsonBatches(rows, BATCH_CHARACTERS, valuesOf))
    insert.run(table, firstRow + first, length, crc32(data, crc32(head)), head, data);
  writeRows(database, 'locations', locations.values);
}

export function readRows<Table extends keyof Rows>(database: Database, table: Table): Rows[Table][] {
  const select = 'SELECT crc, head, data FROM batches WHERE name = ? ORDER BY first';
  const batches = database.prepare(select).all(table) as { crc: number; head: string; data: Buffer }[];
  if (batches.length === 0) return [];
  const types = typesOf(table);
  const locations = Object.values(types).includes('location') ? readRows(database, 'locations') : [];
  const fill = (row: Row, fields: string[], values: unknown[]): Row => {
    for (let index = 0; index < fields.length; index++) {
      const value = values[index];
      if (value !== null)
        row[fields[index]] = types[fields[index]] === 'location' ? locations[value as number] : value;
    }
    return row;
  };
  return batches.flatMap(({ crc, head, data }) => {
    if (crc32(data, crc32(head)) !== crc) throw new ChecksumError();
    const [{ common, own, copies }, commonValues] = JSON.parse(head) as Head;
    // An object that gains many properties one by one becomes a hash table, several times the size.
    const blank = Object.fromEntries(Object.keys(types).map((field) => [field, null]));
    fill(blank, common, commonValues);
    return (JSON.parse(data.toString()) as unknown[][]).map((values) => {
      const row = fill({ ...blank }, own, values);
      for (let index = 0; index < copies.length; index++) row[copies[index][0]] = row[copies[index][1]];
      return row;
    });
  }) as object[] as Rows[Table][];
}
