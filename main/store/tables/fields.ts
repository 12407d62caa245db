import type { Named } from '../../../shared/contract.ts';

/** A `location` is a `row` of `locations`. */
export type FieldType = 'text' | 'number' | 'boolean' | 'json' | 'location';

export type Fields<Row> = Record<keyof Row, FieldType>;
export type Tables<Rows> = { [Name in keyof Rows]: Fields<Rows[Name]> };

export const NAMED: Fields<Named> = {
  name: 'text',
  fullName: 'text',
  category: 'text',
  module: 'text',
  location: 'location',
  approximate: 'boolean',
};
