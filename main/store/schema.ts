// What an analysed trace holds: small tables as rows, and one value for each object, edge or stack as columns.
import type { ContentMark, OpenRequest, Stage, TraceIdentity } from '../../shared/ingest.ts';
import type { Remedy } from '../../shared/problems.ts';
import type { SourceLocation } from '../../shared/source.ts';
import type { SharedOrigin, SharedSource } from '../models/shared-trace.ts';
import type { TimelineColumns, TimelineRows } from '../models/timeline.ts';
import type { Tables } from './tables/fields.ts';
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
  /** What its notes go by. */
  fingerprint: string;
  content: ContentMark;
  shared: SharedOrigin | null;
  /** The user's data: the home folder that the program ran with, or `~LOGIN`. Exports hide it. */
  home: string | null;
}

export const identityOf = ({ fingerprint, content, shared }: Origin): TraceIdentity => ({
  fingerprint,
  content,
  original: shared?.original ?? null,
});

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
    request: 'value',
    format: 'value',
    facts: 'value',
    hasHeap: 'value',
    hasTimeline: 'value',
    takesLog: 'value',
    fingerprint: 'value',
    content: 'value',
    shared: 'value',
    home: 'value',
  },
  stages: { name: 'value' },
  warnings: { message: 'value', remedy: 'value', nativeOnly: 'value' },
  locations: {
    file: 'value',
    module: 'value',
    unit: 'value',
    span: 'value',
    line: 'value',
    column: 'value',
    endLine: 'value',
    endColumn: 'value',
  },
  sharedSources: {
    file: 'value',
    module: 'value',
    unit: 'value',
    firstLine: 'value',
    text: 'value',
    isWhole: 'value',
  },
  ...STACK_TABLES,
  ...PROFILE_TABLES,
  ...HEAP_TABLES,
  ...TIMELINE_TABLES,
};

export const SCHEMA = `
  CREATE TABLE batches (name TEXT, first INTEGER, length INTEGER, crc INTEGER, head TEXT, data BLOB, UNIQUE (name, first)) STRICT;
  CREATE TABLE columns (name TEXT PRIMARY KEY, is_float INTEGER, length INTEGER) STRICT;
  CREATE TABLE chunks (name TEXT, number INTEGER, codec TEXT, crc INTEGER, data BLOB, UNIQUE (name, number)) STRICT;
  PRAGMA application_id = ${APPLICATION_ID};`;
