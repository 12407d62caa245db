// A view's columns are drawn from declared fields, which give each its SQL type, its stage and its privacy class.
import type { Named, TraceQueries } from '../../../shared/contract.ts';
import type { Stage } from '../../../shared/input/ingest.ts';
import { COLUMNS, type Columns, type Rows, TABLES } from '../../store/schema.ts';
import { LOCATION } from '../../store/tables/common.ts';
import type { AnyField, Privacy } from '../../store/tables/fields.ts';
import type { TraceData } from '../trace-data.ts';
import type { HeapIndex } from './heap-index.ts';
import type { ValueColumn } from './value-column.ts';

export type SqlValue = string | number | bigint | null;
type Plain = string | number | boolean | null | undefined;

export interface ViewSource {
  data: TraceData;
  queries: TraceQueries;
  heap: HeapIndex;
  /** Left out where the costly column is not wanted. */
  values?: ValueColumn;
}

export interface ViewColumn<Row> {
  stage: Stage;
  privacy: Privacy;
  /** It is read from the original dump, so it is never copied. Its view has a `key`. */
  isCostly?: boolean;
  /** The long columns that it reads. */
  stored?: (keyof Columns)[];
  read: (row: Row, source: ViewSource) => SqlValue;
}
type ViewColumns<Row> = Record<string, ViewColumn<Row>>;
type Read<Row> = (row: Row, source: ViewSource) => Plain;

/** Of a view whose columns are read from the number of an object or an edge, so that rows can be had in any order. */
export interface Numbering {
  /** The numbers are those below this. */
  count: (source: ViewSource) => number;
  /** Which of them are rows, if not all. */
  has?: (row: number, source: ViewSource) => boolean;
  /** For each column that holds an object, the rows that have a given one there. */
  byObject: Record<string, (object: number, source: ViewSource) => Iterable<number>>;
  byId?: (id: string, source: ViewSource) => Iterable<number>;
  /** Columns to group objects by. Like `has`, they must depend only on an object's site. */
  groups?: string[][];
}

export interface View {
  columns: ViewColumns<never>;
  /** The column that numbers its rows. */
  key?: string;
  /** SQLite indexes a join by itself, but not each step of a recursion. */
  indexed?: string[];
  numbering?: Numbering;
  rows(source: ViewSource): Generator<SqlValue[]>;
}

/** SQLite takes any JavaScript number for a REAL. */
const whole = (value: Plain): SqlValue =>
  value === null || value === undefined
    ? null
    : Number.isInteger(Number(value))
      ? BigInt(value)
      : Number(value);

/** A text, figure or flag that is worked out from what `stage` stores. */
export function derived<Row>(stage: Stage, { type, privacy }: AnyField, read: Read<Row>): ViewColumn<Row> {
  const isText = type === 'text' || type === 'choice';
  return {
    stage,
    privacy,
    read: isText
      ? (row, source) => (read(row, source) as string | undefined) ?? null
      : (row, source) => whole(read(row, source)),
  };
}

function stageOf(table: keyof Rows): Stage {
  const { stage } = TABLES[table];
  return stage === 'any' ? 'threads' : stage;
}

export const field = <Table extends keyof Rows, Row>(
  table: Table,
  name: keyof Rows[Table],
  read: Read<Row>,
): ViewColumn<Row> => derived(stageOf(table), TABLES[table].fields[name], read);

/** Some fields of a table's row, under their own names. */
export function fields<Table extends keyof Rows, Row>(
  table: Table,
  rowOf: (row: Row) => Rows[Table],
  ...names: (keyof Rows[Table] & string)[]
): ViewColumns<Row> {
  return Object.fromEntries(
    names.map((name) => [name, field(table, name, (row: Row) => rowOf(row)[name] as Plain)]),
  );
}

/** The short name and its place. */
export function named<Row>(
  table: 'sites' | 'frames' | 'bands',
  of: (row: Row, source: ViewSource) => Named,
): ViewColumns<Row> {
  return {
    name: field(table, 'name', (row, source) => of(row, source).name),
    module: field(table, 'module', (row, source) => of(row, source).module),
    file: derived(stageOf(table), LOCATION.file, (row, source) => of(row, source).location?.file),
    line: derived(stageOf(table), LOCATION.line, (row, source) => of(row, source).location?.line),
  };
}

/** A figure from a stored column. */
export function column<Row>(name: keyof Columns, read: Read<Row>): ViewColumn<Row> {
  const { stage, privacy } = COLUMNS[name];
  const figure = derived(stage, { type: 'figure', privacy: privacy === 'labels' ? 'value' : privacy }, read);
  return { ...figure, stored: [name] };
}

/** A text from a stored column. */
export function textColumn<Row>(
  name: keyof Columns,
  read: (row: Row, source: ViewSource) => string | null,
): ViewColumn<Row> {
  return { ...column(name, read), read };
}

export function numberedView(
  numbering: Numbering,
  columns: ViewColumns<number>,
  lookups: Pick<View, 'key' | 'indexed'>,
): View {
  function* rows(source: ViewSource): Generator<number> {
    for (let row = 0, end = numbering.count(source); row < end; row++)
      if (numbering.has?.(row, source) ?? true) yield row;
  }
  return view(rows, columns, { ...lookups, numbering });
}

export function view<Row>(
  rowsOf: (source: ViewSource) => Iterable<Row>,
  columns: NoInfer<ViewColumns<Row>>,
  lookups: Pick<View, 'key' | 'indexed' | 'numbering'> = {},
): View {
  const reads = Object.values(columns).map(({ read }) => read);
  return {
    columns,
    ...lookups,
    *rows(source) {
      for (const row of rowsOf(source)) yield reads.map((read) => read(row, source));
    },
  };
}
