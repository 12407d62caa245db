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

/** The function throws for a row that does not fit. */
export function rowChecker<Name extends keyof PortableRows>(
  table: Name,
): (row: unknown) => PortableRows[Name] {
  const fields = PORTABLE_TABLES[table];
  if (!fields) throw new RangeError(`The table ${table} is not portable.`);
  const schema = objectOf(fields);
  return (row) => schema.parse(row) as PortableRows[Name];
}
