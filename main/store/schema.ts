// What an analysed trace holds: small tables as rows, and one value for each object, edge or stack as columns.
import type { OpenRequest, Stage, TraceIdentity } from '../../shared/ingest.ts';
import type { Remedy } from '../../shared/problems.ts';
import type { SourceLocation } from '../../shared/source.ts';
import type { SharedOrigin, SharedSource } from '../models/shared-trace.ts';
import type { TimelineColumns, TimelineRows } from '../models/timeline.ts';
import type { FieldType, Tables } from './tables/fields.ts';
import { HEAP_TABLES, type HeapColumns, type HeapRows } from './tables/heap.ts';
import { PROFILE_TABLES, type ProfileColumns, type ProfileRows } from './tables/samples.ts';
import { STACK_TABLES, type StackColumns, type StackRows } from './tables/stacks.ts';
import { TIMELINE_TABLES } from './tables/timeline.ts';

/** "StFr". */
export const APPLICATION_ID = 0x53744672;

export interface Origin {
  request: OpenRequest;
  format: string;
  facts: string[];
  hasHeap: boolean;
  hasTimeline: boolean;
  takesLog: boolean;
  /** Of the input's content. Unlike the analysis, it survives moving the input or finding better symbols. */
  fingerprint: string;
  shared: SharedOrigin | null;
  /** The user's data: the home folder that the program ran with. Exports hide it. */
  home: string | null;
}

export const identityOf = ({ fingerprint, shared }: Origin): TraceIdentity => ({
  fingerprint,
  original: shared?.original ?? null,
});

/** Each table's `row` is the index in the model, counted from 0. */
export interface Rows extends StackRows, ProfileRows, HeapRows, TimelineRows {
  origin: Origin;
  stages: { name: Stage };
  warnings: { message: string; remedy: Remedy | null; nativeOnly: boolean };
  locations: SourceLocation;
  sharedSources: SharedSource;
}

export interface Columns extends StackColumns, ProfileColumns, HeapColumns, TimelineColumns {}

export const TABLES: Tables<Rows> = {
  origin: {
    request: 'json',
    format: 'text',
    facts: 'json',
    hasHeap: 'boolean',
    hasTimeline: 'boolean',
    takesLog: 'boolean',
    fingerprint: 'text',
    shared: 'json',
    home: 'text',
  },
  stages: { name: 'text' },
  warnings: { message: 'text', remedy: 'text', nativeOnly: 'boolean' },
  locations: {
    file: 'text',
    module: 'text',
    unit: 'text',
    span: 'text',
    line: 'number',
    column: 'number',
    endLine: 'number',
    endColumn: 'number',
  },
  sharedSources: {
    file: 'text',
    module: 'text',
    unit: 'text',
    firstLine: 'number',
    text: 'text',
    isWhole: 'boolean',
  },
  ...STACK_TABLES,
  ...PROFILE_TABLES,
  ...HEAP_TABLES,
  ...TIMELINE_TABLES,
};

export function sqlName(name: string): string {
  return `"${name.replace(/[A-Z]/g, (letter) => `_${letter.toLowerCase()}`)}"`;
}

const SQL_TYPES: Record<FieldType, string> = {
  text: 'TEXT',
  // An input can give any number, and a strict INTEGER refuses some. Whole ones are stored as compactly.
  number: 'REAL',
  boolean: 'INTEGER',
  json: 'TEXT',
  location: 'INTEGER',
};

export function schemaSql(): string {
  const tables = Object.entries(TABLES).map(([table, fields]) => {
    const columns = Object.entries<FieldType>(fields).map(
      ([field, type]) => `${sqlName(field)} ${SQL_TYPES[type]}`,
    );
    return `CREATE TABLE ${sqlName(table)} (row INTEGER PRIMARY KEY, ${columns.join(', ')}) STRICT;`;
  });
  return `${tables.join('\n')}
    CREATE TABLE columns (name TEXT PRIMARY KEY, is_float INTEGER, length INTEGER) STRICT;
    CREATE TABLE chunks (name TEXT, number INTEGER, codec TEXT, crc INTEGER, data BLOB, UNIQUE (name, number)) STRICT;
    PRAGMA application_id = ${APPLICATION_ID};`;
}
