// Which of a thread's locals say what it is working on.
import type { LocalValue } from '../../models/contents.ts';
import type { StoredHeap } from '../../models/heap.ts';
import { NO_OBJECT } from './id-index.ts';
import type { Previews } from './previews.ts';
import { REFERENCE } from './sub-records.ts';
import type { Values } from './values.ts';

const JDK_EXCHANGE = 'sun.net.httpserver.ExchangeImpl';
const MAX_PATH_CHARACTERS = 200;
const MAX_FIELDS = 3;

export function asLocal(
  values: Values,
  previews: Previews,
  heap: StoredHeap,
  object: number,
): LocalValue | null {
  const { typeFullName, name, isLibrary, category } = heap.siteOf(object);
  const textAt = (holder: number, field: string): string => {
    const characters = values.characters(values.reference(holder, field));
    return characters ? values.text(characters, MAX_PATH_CHARACTERS) : '';
  };
  if (typeFullName === JDK_EXCHANGE)
    return {
      kind: 'request',
      text: () => `${textAt(object, 'method')} ${textAt(values.reference(object, 'uri'), 'path')}`,
    };
  if (typeFullName === 'java.lang.String') return { kind: 'text', text: () => previews.of(object) ?? name };
  if (isLibrary || category !== 'data' || typeFullName.includes('$$Lambda')) return null;
  const fields = values.fields(object);
  const shown = fields.flatMap((field) => {
    const target = field.type === REFERENCE ? values.reference(object, field.name) : NO_OBJECT;
    const isPlain = target !== NO_OBJECT && heap.siteOf(target).category !== 'collection';
    const value =
      field.type === REFERENCE
        ? isPlain && previews.of(target)
        : values.primitiveText(field.type, field.offset);
    return value ? [`${field.name}=${value}`] : [];
  });
  if (shown.length === 0) return null;
  const parts = [
    ...shown.slice(0, MAX_FIELDS),
    ...(fields.length > Math.min(shown.length, MAX_FIELDS) ? ['…'] : []),
  ];
  return {
    kind: shown.length === fields.length ? 'record' : 'context',
    text: () => `${name}{${parts.join(', ')}}`,
  };
}
