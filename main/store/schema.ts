// What an analysed trace holds: small tables as rows, and one value for each object, edge or stack as columns.
import type { Named } from '../../shared/contract.ts';
import type { OpenRequest, Stage } from '../../shared/ingest.ts';
import type { Remedy } from '../../shared/problems.ts';
import type { SourceLocation } from '../../shared/source.ts';
import type { Column } from '../models/columns.ts';
import type { Site } from '../models/heap.ts';
import type { ClassRetained, Example, GroupSite, RetainedGroup, Tally } from '../models/results.ts';
import type { FrameRecord, ThreadRecord } from '../models/stacks.ts';

/** "StFr". */
export const APPLICATION_ID = 0x53744672;

export interface Origin {
  request: OpenRequest;
  format: string;
  facts: string[];
  /** Of the input's content. Unlike the analysis, it survives moving the input or finding better symbols. */
  fingerprint: string;
}

/** Each table's `row` is the index in the model, counted from 0. */
export interface Rows {
  origin: Origin;
  stages: { name: Stage };
  warnings: { message: string; remedy: Remedy | null };
  locations: SourceLocation;
  frames: FrameRecord;
  threads: ThreadRecord;
  sites: Site;
  siteTallies: Tally;
  siteExamples: Example;
  edgeLabels: { name: string };
  classRetained: ClassRetained;
  retainedGroups: RetainedGroup;
  groupSites: GroupSite;
}

export interface Columns {
  stackParent: Int32Array;
  stackFrame: Int32Array;
  stackRepeat: Int32Array;
  /** By thread: its object, or 0. */
  threadObject: Int32Array;
  site: Int32Array;
  size: Column;
  address: Float64Array;
  firstEdge: Int32Array;
  edgeTarget: Int32Array;
  edgeLabel: Int32Array;
  dominator: Int32Array;
  retained: Column;
  retainedGroup: Int32Array;
  pathParent: Int32Array;
  pathDistance: Int32Array;
  pathShape: Int32Array;
  firstReferrer: Int32Array;
  referrer: Int32Array;
}

/** A `location` is a `row` of `locations`. */
export type FieldType = 'text' | 'number' | 'boolean' | 'json' | 'location';
type Fields<Row> = Record<keyof Row, FieldType>;

const NAMED: Fields<Named> = {
  name: 'text',
  fullName: 'text',
  category: 'text',
  module: 'text',
  location: 'location',
  approximate: 'boolean',
};
const TALLY: Fields<Tally> = { count: 'number', bytes: 'number' };
const EXAMPLE: Fields<Example> = { example: 'number', exampleRetained: 'number' };

export const TABLES: { [Name in keyof Rows]: Fields<Rows[Name]> } = {
  origin: { request: 'json', format: 'text', facts: 'json', fingerprint: 'text' },
  stages: { name: 'text' },
  warnings: { message: 'text', remedy: 'text' },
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
  frames: { ...NAMED, kind: 'text', function: 'text', address: 'text', type: 'text', method: 'text' },
  threads: {
    kind: 'text',
    id: 'text',
    label: 'text',
    state: 'text',
    stateText: 'text',
    cutReason: 'text',
    depth: 'number',
    stack: 'number',
    address: 'number',
  },
  sites: { ...NAMED, type: 'text', typeName: 'text', kind: 'text', counted: 'boolean', plumbing: 'boolean' },
  siteTallies: TALLY,
  siteExamples: EXAMPLE,
  edgeLabels: { name: 'text' },
  classRetained: { by: 'text', key: 'number', retained: 'number' },
  retainedGroups: { parent: 'number', role: 'text', count: 'number', self: 'number', total: 'number' },
  groupSites: { ...TALLY, ...EXAMPLE, group: 'number', site: 'number' },
};

export function sqlName(name: string): string {
  return `"${name.replace(/[A-Z]/g, (letter) => `_${letter.toLowerCase()}`)}"`;
}

const SQL_TYPES: Record<FieldType, string> = {
  text: 'TEXT',
  number: 'INTEGER',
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
