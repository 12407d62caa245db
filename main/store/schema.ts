// What an analysed trace holds: small tables as rows, and one value for each object, edge or stack as columns.
// `tables/` declares each of them once.
import type { TraceIdentity } from '../../shared/input/ingest.ts';
import type { TimelineColumns, TimelineRows } from '../models/timeline.ts';
import type { ColumnDeclarations, Tables } from './tables/fields.ts';
import { HEAP_COLUMNS, HEAP_TABLES, type HeapColumns, type HeapRows } from './tables/heap.ts';
import { type Origin, ORIGIN_TABLES, type OriginRows } from './tables/origin.ts';
import { RESULT_COLUMNS, RESULT_TABLES, type ResultColumns, type ResultRows } from './tables/results.ts';
import { PROFILE_COLUMNS, PROFILE_TABLES, type ProfileColumns, type ProfileRows } from './tables/samples.ts';
import { STACK_COLUMNS, STACK_TABLES, type StackColumns, type StackRows } from './tables/stacks.ts';
import { TIMELINE_COLUMNS, TIMELINE_TABLES } from './tables/timeline.ts';

/** "StFr". */
export const APPLICATION_ID = 0x53744672;

export const identityOf = ({ fingerprint, content, shared, takesSourceMaps }: Origin): TraceIdentity => ({
  fingerprint,
  content,
  original: shared?.original ?? null,
  takesSourceMaps,
});

export interface Rows extends OriginRows, StackRows, ProfileRows, HeapRows, TimelineRows, ResultRows {}
export interface Columns extends StackColumns, ProfileColumns, HeapColumns, TimelineColumns, ResultColumns {}

export const TABLES: Tables<Rows> = {
  ...ORIGIN_TABLES,
  ...STACK_TABLES,
  ...PROFILE_TABLES,
  ...HEAP_TABLES,
  ...TIMELINE_TABLES,
  ...RESULT_TABLES,
};

export const COLUMNS: ColumnDeclarations<Columns> = {
  ...STACK_COLUMNS,
  ...PROFILE_COLUMNS,
  ...HEAP_COLUMNS,
  ...TIMELINE_COLUMNS,
  ...RESULT_COLUMNS,
};

export const SCHEMA = `
  CREATE TABLE batches (name TEXT, first INTEGER, length INTEGER, crc INTEGER, head TEXT, data BLOB, UNIQUE (name, first)) STRICT;
  CREATE TABLE columns (name TEXT PRIMARY KEY, is_float INTEGER, length INTEGER) STRICT;
  CREATE TABLE chunks (name TEXT, number INTEGER, codec TEXT, crc INTEGER, data BLOB, UNIQUE (name, number)) STRICT;
  PRAGMA application_id = ${APPLICATION_ID};`;

/** An analysis is reused only while all of this is the same. */
export const STORED_FORM = [SCHEMA, TABLES, COLUMNS];

/** The names of those declarations that pass a test. */
export const namesWhere = <Name extends string, Declaration>(
  declarations: Record<Name, Declaration>,
  isWanted: (declaration: Declaration) => boolean | undefined = () => true,
): Name[] => (Object.keys(declarations) as Name[]).filter((name) => isWanted(declarations[name]));
