// A view's columns are drawn from declared fields, which give each its SQL type, its stage and its privacy class.
import type { Named, TraceQueries } from '../../../shared/contract.ts';
import type { Stage } from '../../../shared/input/ingest.ts';
import { COLUMNS, type Columns, type Rows, TABLES } from '../../store/schema.ts';
import { LOCATION } from '../../store/tables/common.ts';
import type { AnyField, Privacy } from '../../store/tables/fields.ts';
import type { TraceData } from '../trace-data.ts';

export type SqlValue = string | number | bigint | null;
type Plain = string | number | boolean | null | undefined;

export interface ViewSource {
  data: TraceData;
  queries: TraceQueries;
}

export interface ViewColumn<Row> {
  stage: Stage;
  privacy: Privacy;
  read: (row: Row, source: ViewSource) => SqlValue;
}
type ViewColumns<Row> = Record<string, ViewColumn<Row>>;
type Read<Row> = (row: Row, source: ViewSource) => Plain;

export interface View {
  columns: ViewColumns<never>;
  /** The column that numbers its rows. */
  key?: string;
  /** SQLite indexes a join by itself, but not each step of a recursion. */
  indexed?: string[];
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
export function named<Row>(table: 'sites' | 'frames' | 'bands', of: (row: Row) => Named): ViewColumns<Row> {
  return {
    name: field(table, 'name', (row) => of(row).name),
    module: field(table, 'module', (row) => of(row).module),
    file: derived(stageOf(table), LOCATION.file, (row) => of(row).location?.file),
    line: derived(stageOf(table), LOCATION.line, (row) => of(row).location?.line),
  };
}

/** A figure from a stored column. */
export function column<Row>(name: keyof Columns, read: Read<Row>): ViewColumn<Row> {
  const { stage, privacy } = COLUMNS[name];
  return derived(stage, { type: 'figure', privacy: privacy === 'labels' ? 'value' : privacy }, read);
}

/** A text from a stored column. */
export function textColumn<Row>(
  name: keyof Columns,
  read: (row: Row, source: ViewSource) => string | null,
): ViewColumn<Row> {
  return { ...column(name, read), read };
}

export function view<Row>(
  rowsOf: (source: ViewSource) => Iterable<Row>,
  columns: NoInfer<ViewColumns<Row>>,
  lookups: Pick<View, 'key' | 'indexed'> = {},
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
