// The words in which tables and columns are declared. A declaration is plain data, so it can be hashed, and
// storage, validation, redaction and SQL's views are all derived from it.
import type { Stage } from '../../../shared/input/ingest.ts';
import type { Column } from '../../models/columns.ts';

/** What becomes of a field in an export. */
export type Privacy =
  /** A figure, a flag or one of our own words. It leaves. */
  | 'structure'
  /** The name of a function, type or source file. It leaves without private folders, passwords and queries. */
  | 'code'
  /** A name given at run time, as a thread's is. Without values, only its plain words leave. */
  | 'label'
  /** The same, but a number leaves whatever its length. */
  | 'id'
  /** Without values it leaves only if it is known to be an address, and not eight bytes of data. */
  | 'address'
  /** A sentence of ours that may quote names and paths. Paths lose their folders. */
  | 'message'
  /** A file on some machine. Only its last part leaves. */
  | 'path'
  /** The user's data. It leaves only with values. */
  | 'value'
  /** What the user wrote or chose in order to send it. It leaves as it is. */
  | 'chosen'
  /** It never leaves. */
  | 'local';

type Shape =
  | { type: 'text'; maxLength?: number; pattern?: string }
  | { type: 'time' | 'flag' | 'nothing' }
  | { type: 'integer' | 'figure'; min?: number; max?: number }
  | { type: 'choice'; values: string[] }
  | { type: 'list'; item: AnyField }
  | { type: 'map'; key: AnyField; item: AnyField }
  /** A table's own `location` is stored once, as a row of `locations`. */
  | { type: 'record' | 'location'; fields: Record<string, AnyField> }
  /** It is not described, so it can be neither checked nor read from someone else's file. */
  | { type: 'json' };

export type AnyField = Shape & {
  /** Of a list or record: `structure` leaves the choice to its parts. */
  privacy: Privacy;
  canBeNull?: boolean;
  canBeAbsent?: boolean;
  /** What it is in a file from before it was added. */
  formerly?: unknown;
  /** Its name in a `.stillframe` file, where that differs. */
  savedAs?: string;
  /** The row's field that, where it is set, has what an export without values shows in place of this one. */
  standIn?: string;
};

/** `fits` is never set. It makes a declaration that disagrees with its model fail to compile. */
export type Field<Value> = AnyField & { fits?: (value: Value) => Value };
export type Fields<Row> = { [Name in keyof Required<Row>]: Field<Row[Name]> };

export interface Table<Row> {
  /** The stage that stores it, or `any` for one that several add to. */
  stage: Stage | 'any';
  /** A `.stillframe` file has it. Stored files must keep opening, so a field that is added is `optional`, or says what it was `formerly`. */
  isPortable: boolean;
  fields: Fields<Row>;
}
export type Tables<Rows> = { [Name in keyof Rows]: Table<Rows[Name]> };

export interface ColumnDeclaration {
  type: 'int' | 'float' | 'either';
  stage: Stage;
  isPortable: boolean;
  /** `labels` are texts, of which those in `privateLabels` are values and the rest are code. */
  privacy: 'structure' | 'labels' | 'value' | 'local';
  /** It can be too long to hold, so it goes a chunk at a time. */
  isLong?: boolean;
}
type ColumnType<Values> = Column extends Values ? 'either' : Values extends Int32Array ? 'int' : 'float';
export type ColumnDeclarations<Columns> = {
  [Name in keyof Columns]: ColumnDeclaration & { type: ColumnType<Columns[Name]> };
};

type Bounds = Pick<Shape & { type: 'integer' }, 'min' | 'max'>;
type TextLimits = Pick<Shape & { type: 'text' }, 'maxLength' | 'pattern'>;
const privacy = 'structure';

export const text = (privacy: Privacy, limits?: TextLimits): Field<string> => ({
  type: 'text',
  privacy,
  ...limits,
});
export const json = <Value>(privacy: 'structure' | 'local'): Field<Value> => ({ type: 'json', privacy });

export const flag: Field<boolean> = { type: 'flag', privacy };
/** In ISO 8601. */
export const time: Field<string> = { type: 'time', privacy };
export const nothing: Field<null> = { type: 'nothing', privacy };
export const integer = (bounds?: Bounds): Field<number> => ({ type: 'integer', privacy, ...bounds });
export const figure = (bounds?: Bounds): Field<number> => ({ type: 'figure', privacy, ...bounds });
export const count = integer({ min: 0 });

/** It takes every value, so that a new one in a model does not compile until it is declared. */
export const choice = <Value extends string>(all: Record<Value, 1>): Field<Value> => ({
  type: 'choice',
  privacy,
  values: Object.keys(all),
});
export const oneOf = <Value extends string>(values: readonly Value[]): Field<Value> => ({
  type: 'choice',
  privacy,
  values: [...values],
});

export const list = <Item>(item: Field<Item>): Field<Item[]> => ({ type: 'list', privacy, item });
export const map = <Item>(key: Field<string>, item: Field<Item>): Field<Record<string, Item>> => ({
  type: 'map',
  privacy,
  key,
  item,
});
export const record = <Row>(fields: Fields<Row>, type: 'record' | 'location' = 'record'): Field<Row> => ({
  type,
  privacy,
  fields,
});

const changed = <Value>(field: AnyField, change: Partial<AnyField>): Field<Value> =>
  ({ ...field, ...change }) as AnyField;

export const nullable = <Value>(field: Field<Value>): Field<Value | null> =>
  changed(field, { canBeNull: true });
export const optional = <Value>(field: Field<Value>): Field<Value | undefined> =>
  changed(field, { canBeAbsent: true });
export const nullish = <Value>(field: Field<Value>): Field<Value | null | undefined> =>
  optional(nullable(field));
export const formerly = <Value>(value: NoInfer<Value>, field: Field<Value>): Field<Value> =>
  changed(field, { formerly: value });
export const savedAs = <Value>(name: string, field: Field<Value>): Field<Value> =>
  changed(field, { savedAs: name });
/** Without values the whole of it is left out. */
export const onlyWithValues = <Value>(field: Field<Value>): Field<Value> =>
  changed(field, { privacy: 'value' });
export const replacedBy = <Value>(standIn: string, field: Field<Value>): Field<Value> =>
  changed(field, { standIn });
