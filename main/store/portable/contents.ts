// What a `.stillframe` file may have: the library's portable tables and columns, and a few of its own.
import type { Finding, Subject } from '../../../shared/contract.ts';
import {
  type Anchor,
  ANCHOR_KINDS,
  MAX_AUTHOR_CHARACTERS,
  MAX_NOTE_CHARACTERS,
  type Note,
} from '../../../shared/notes/notes.ts';
import type { SharedOrigin, SharedSource, SharedTrace } from '../../models/shared-trace.ts';
import { COLUMNS, type Columns, namesWhere, type Rows, TABLES } from '../schema.ts';
import { code, location, message } from '../tables/common.ts';
import {
  type AnyField,
  type ColumnDeclaration,
  count,
  type Field,
  type Fields,
  figure,
  formerly,
  list,
  map,
  nothing,
  nullable,
  oneOf,
  record,
  text,
  time,
} from '../tables/fields.ts';
import { SHARED_ORIGIN, SHARED_SOURCE } from '../tables/origin.ts';
import { FINDING } from '../tables/results.ts';

export interface PortableTrace extends SharedOrigin, Pick<SharedTrace, 'earlier' | 'notesVersion'> {
  /** Differs for each file, so that each has its own fingerprint. */
  id: string;
  facts: string[];
}

/** The findings that come from objects' contents. The receiver finds all others again. */
export const CARRIED_RULES = ['duplicates', 'pinned-slices'] as const;

interface OwnRows {
  trace: PortableTrace;
  notes: Note;
  sources: SharedSource;
  findings: Omit<
    Finding,
    | 'timeline'
    | 'threads'
    | 'threadClaims'
    | 'sampleClaims'
    | 'heapClaims'
    | 'holderName'
    | 'holderFiles'
    | 'entryName'
    | 'entryFile'
  >;
}

export interface PortableRows extends OwnRows, Omit<Rows, keyof OwnRows> {}

/** Only with values: some objects in ascending order, and a short text for each. */
export type PreviewColumns = Record<'previewObject' | 'previewWords' | 'previewEnds', Int32Array>;
export interface PortableColumns extends Columns, PreviewColumns {}
export type PortableColumnName = keyof PortableColumns;

const noteId = text('structure', { pattern: String.raw`^[\da-f]{16}$` });
const person = text('chosen', { maxLength: MAX_AUTHOR_CHARACTERS });
const subject = nullable(
  record({ kind: oneOf(['object']), object: count }),
) as AnyField as Field<Subject | null>;

export const OWN_TABLES: { [Name in keyof OwnRows]: Fields<OwnRows[Name]> } = {
  trace: {
    ...SHARED_ORIGIN,
    id: text('structure'),
    earlier: formerly([], list(text('structure'))),
    notesVersion: formerly(1, count),
    facts: list(message),
  },
  notes: {
    id: noteId,
    text: text('chosen', { maxLength: MAX_NOTE_CHARACTERS }),
    anchor: record<Anchor>({
      kind: oneOf(ANCHOR_KINDS),
      names: list(code),
      id: nullable(code),
      module: nullable(code),
      location,
      range: nullable(record({ start: figure(), end: figure() })),
    }),
    view: nullable(code),
    author: person,
    created: time,
    editor: person,
    edited: time,
    edits: map(noteId, count),
    rivalOf: nullable(noteId),
    replyTo: formerly(null, nullable(noteId)),
  },
  sources: SHARED_SOURCE,
  findings: {
    kind: oneOf<Finding['kind']>(['leak', 'waste']),
    rule: oneOf<Finding['rule']>(CARRIED_RULES),
    title: FINDING.title,
    text: FINDING.text,
    evidence: list(record<Finding['evidence'][number]>({ text: FINDING.text, location, subject })),
    remedy: FINDING.remedy,
    bytes: FINDING.bytes,
    location,
    locationLabel: FINDING.locationLabel,
    subject,
    deadlock: nothing as AnyField,
    omitted: FINDING.omitted,
  },
};

export const MODEL_TABLES = namesWhere(TABLES, ({ isPortable }) => isPortable);
export const MODEL_COLUMNS = namesWhere(COLUMNS, ({ isPortable }) => isPortable);

export const timelineColumns = (kind: 'whole' | 'long'): (keyof Columns)[] =>
  namesWhere(COLUMNS, ({ stage, isLong = false }) => stage === 'timeline' && isLong === (kind === 'long'));

export const PORTABLE_TABLES: Partial<Record<keyof PortableRows, Record<string, AnyField>>> = {
  ...Object.fromEntries(MODEL_TABLES.map((name) => [name, TABLES[name].fields])),
  ...OWN_TABLES,
};

const PREVIEW: ColumnDeclaration = { type: 'int', stage: 'census', isPortable: true, privacy: 'value' };

export const PORTABLE_COLUMNS: Partial<Record<PortableColumnName, ColumnDeclaration>> = {
  ...Object.fromEntries(MODEL_COLUMNS.map((name) => [name, COLUMNS[name]])),
  previewObject: PREVIEW,
  previewWords: PREVIEW,
  previewEnds: PREVIEW,
};
