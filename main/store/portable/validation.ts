// Checks rows against their declaration. What is not declared is left out, and what does not fit is refused.
import * as z from 'zod/mini';
import type { AnyField } from '../tables/fields.ts';
import { PORTABLE_TABLES, type PortableRows } from './contents.ts';

const objectOf = (fields: Record<string, AnyField>): z.ZodMiniType =>
  z.object(Object.fromEntries(Object.entries(fields).map(([name, field]) => [name, schemaOf(field)])));

function valuesOf(field: AnyField): z.ZodMiniType {
  switch (field.type) {
    case 'text':
      return z
        .string()
        .check(
          ...(field.maxLength === undefined ? [] : [z.maxLength(field.maxLength)]),
          ...(field.pattern === undefined ? [] : [z.regex(new RegExp(field.pattern))]),
        );
    case 'integer':
    case 'figure':
      return (field.type === 'integer' ? z.int() : z.number()).check(
        ...(field.min === undefined ? [] : [z.minimum(field.min)]),
        ...(field.max === undefined ? [] : [z.maximum(field.max)]),
      );
    case 'time':
      return z.iso.datetime();
    case 'flag':
      return z.boolean();
    case 'choice':
      return z.enum(field.values);
    case 'list':
      return z.array(schemaOf(field.item));
    case 'map':
      return z.record(schemaOf(field.key) as z.ZodMiniString, schemaOf(field.item));
    case 'record':
    case 'location':
      return objectOf(field.fields);
    case 'nothing':
    case 'json':
      return z.null();
  }
}

function schemaOf(field: AnyField): z.ZodMiniType {
  const values = field.privacy === 'local' ? z.null() : valuesOf(field);
  const orNull = field.canBeNull ? z.nullable(values) : values;
  if (field.formerly !== undefined) return z._default(orNull, field.formerly);
  return field.canBeAbsent ? z.optional(orNull) : orNull;
}

type Row = Record<string, unknown>;

/** Gives fields the names that the file has for them, or those of the models. */
function renamed(row: unknown, fields: Record<string, AnyField>, toFile: boolean): unknown {
  if (typeof row !== 'object' || row === null) return row;
  const result: Row = {};
  for (const [name, field] of Object.entries(fields)) {
    const [from, to] = toFile ? [name, field.savedAs ?? name] : [field.savedAs ?? name, name];
    const value = (row as Row)[from];
    if (value !== undefined)
      result[to] = field.type === 'record' ? renamed(value, field.fields, toFile) : value;
  }
  return result;
}

/** Both functions throw for a row that does not fit. */
export function rowCodec<Name extends keyof PortableRows>(
  table: Name,
): { decode: (row: unknown) => PortableRows[Name]; encode: (row: PortableRows[Name]) => unknown } {
  const fields = PORTABLE_TABLES[table];
  if (!fields) throw new RangeError(`The table ${table} is not portable.`);
  const schema = objectOf(fields);
  return {
    decode: (row) => schema.parse(renamed(row, fields, false)) as PortableRows[Name],
    encode: (row) => renamed(schema.parse(row), fields, true),
  };
}
