// Which of a thread's locals say what it is working on.
import type { LocalValue } from '../../models/contents.ts';
import type { StoredHeap } from '../../models/heap.ts';
import { NO_OBJECT } from './id-index.ts';
import type { Previews } from './previews.ts';
import { REFERENCE } from './sub-records.ts';
import { JDK_EXCHANGE } from './value-classes.ts';
import type { Values } from './values.ts';

export function asLocal(
  values: Values,
  previews: Previews,
  heap: StoredHeap,
  object: number,
): LocalValue | null {
  const { typeFullName, name, isLibrary, category } = heap.siteOf(object);
  const text = (): string => previews.of(object) ?? name;
  if (typeFullName === JDK_EXCHANGE) return { kind: 'request', text };
  if (typeFullName === 'java.lang.String') return { kind: 'text', text };
  if (isLibrary || category !== 'data' || typeFullName.includes('$$Lambda')) return null;
  const fields = values.fields(object);
  const plain = fields.filter((field) => {
    if (field.type !== REFERENCE) return true;
    const target = values.reference(object, field.name);
    return target !== NO_OBJECT && heap.siteOf(target).category !== 'collection' && previews.simple(target);
  });
  return plain.length === 0 ? null : { kind: plain.length === fields.length ? 'record' : 'context', text };
}
