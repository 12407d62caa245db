import type { Database } from 'better-sqlite3';
import type { SourceLocation } from '../../shared/source.ts';
import { Interner } from '../models/interning.ts';
import { type Rows, sqlName, TABLES } from './schema.ts';
import type { FieldType } from './tables/fields.ts';

const fieldsOf = (table: keyof Rows): [string, FieldType][] => Object.entries<FieldType>(TABLES[table]);

function rowCount(database: Database, table: keyof Rows): number {
  return database
    .prepare(`SELECT count(*) FROM ${sqlName(table)}`)
    .pluck()
    .get() as number;
}

/** Appends rows, and the source locations that they name. */
export function writeRows<Table extends keyof Rows>(
  database: Database,
  table: Table,
  rows: Rows[Table][],
): void {
  const fields = fieldsOf(table);
  const insert = database.prepare(`INSERT INTO ${sqlName(table)} VALUES (?${', ?'.repeat(fields.length)})`);
  const locations = new Interner<string, SourceLocation>();
  const firstLocation = rowCount(database, 'locations');
  const encode = (value: unknown, type: FieldType): unknown => {
    if (value === null || value === undefined) return null;
    // No source has such a line, and SQLite has no integer for it.
    if (type === 'location' && !Number.isSafeInteger((value as SourceLocation).line)) return null;
    if (type === 'location')
      return firstLocation + locations.intern(JSON.stringify(value), () => value as SourceLocation);
    if (type === 'json') return JSON.stringify(value);
    return type === 'boolean' ? Number(value) : value;
  };
  let index = rowCount(database, table);
  for (const row of rows)
    insert.run(index++, ...fields.map(([field, type]) => encode(row[field as keyof typeof row], type)));
  if (locations.values.length > 0) writeRows(database, 'locations', locations.values);
}

export function readRows<Table extends keyof Rows>(database: Database, table: Table): Rows[Table][] {
  const fields = fieldsOf(table);
  const locations = fields.some(([, type]) => type === 'location') ? readRows(database, 'locations') : [];
  const decode = (value: unknown, type: FieldType): unknown => {
    if (value === null) return null;
    if (type === 'location') return locations[value as number];
    if (type === 'json') return JSON.parse(value as string);
    return type === 'boolean' ? value === 1 : value;
  };
  const stored = database
    .prepare(`SELECT * FROM ${sqlName(table)} ORDER BY row`)
    .raw()
    .all() as unknown[][];
  // An object that gains many properties one by one becomes a hash table, several times the size.
  const blank = Object.fromEntries(fields.map(([field]) => [field, null]));
  return stored.map((values) => {
    const row: Record<string, unknown> = { ...blank };
    for (let index = 0; index < fields.length; index++)
      row[fields[index][0]] = decode(values[index + 1], fields[index][1]);
    return row as unknown as Rows[Table];
  });
}
