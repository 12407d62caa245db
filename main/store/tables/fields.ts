import type { Named } from '../../../shared/contract.ts';

/** A `value` is anything that JSON holds. A `location` is stored once, as a row of `locations`. */
export type FieldType = 'value' | 'location';

export type Fields<Row> = Record<keyof Row, FieldType>;
export type Tables<Rows> = { [Name in keyof Rows]: Fields<Rows[Name]> };

export const NAMED: Fields<Named> = {
  name: 'value',
  fullName: 'value',
  category: 'value',
  module: 'value',
  location: 'location',
  approximate: 'value',
};
