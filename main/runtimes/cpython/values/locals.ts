// Which of a thread's locals say what it is working on.
import type { LocalValue } from '../../../models/contents.ts';
import type { Site } from '../../../models/heap.ts';
import { attribute, attributesOf } from '../attributes.ts';
import { entriesOf, valueNamed } from '../dicts.ts';
import type { Objects } from '../objects.ts';
import { previewOf } from './preview.ts';

const MAX_REQUEST_KEYS = 200;
const MAX_PATH_CHARACTERS = 200;
/** The keys of WSGI's `environ` and of ASGI's `scope`. */
const REQUEST_KEYS = [
  ['REQUEST_METHOD', 'PATH_INFO'],
  ['method', 'raw_path'],
];
const PLAIN_KINDS = ['str', 'int', 'float', 'bytes', 'tuple'];

/** A method and a path. */
function requestIn(objects: Objects, object: number, name: string): [number, number] | null {
  if (name.endsWith('Request'))
    return [attribute(objects, object, 'method'), attribute(objects, object, 'path')];
  if (name !== 'dict' || objects.length(object) > MAX_REQUEST_KEYS) return null;
  const valueOf = (key: string): number => valueNamed(objects, entriesOf(objects, object), key);
  const keys = REQUEST_KEYS.find((both) => both.every((key) => valueOf(key) !== 0));
  return keys ? [valueOf(keys[0]), valueOf('path') || valueOf(keys[1])] : null;
}

export function asLocal(objects: Objects, object: number, { isLibrary, category }: Site): LocalValue | null {
  const type = objects.typeOf(object);
  if (!type) return null;
  const request = requestIn(objects, object, type.name)?.map((part) =>
    objects.text(part, MAX_PATH_CHARACTERS),
  );
  if (request && !request.includes(null)) return { kind: 'request', text: () => request.join(' ') };
  const text = (): string => previewOf(objects, object) ?? type.name;
  if (type.kind === 'str') return { kind: 'text', text };
  if (isLibrary || category !== 'data' || type.kind === 'generator') return null;
  const isPlain = attributesOf(objects, object).every(
    ([, value]) =>
      PLAIN_KINDS.includes(objects.kindOf(value) ?? '') || objects.typeOf(value)?.name === 'NoneType',
  );
  return { kind: isPlain ? 'record' : 'context', text };
}
