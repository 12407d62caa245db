// Which of a thread's locals say what it is working on.
import type { LocalValue } from '../../../models/contents.ts';
import type { Site } from '../../../models/heap.ts';
import { characterIn } from './lists.ts';
import type { ValueReader } from './reader.ts';
import { packedBytes } from './strings.ts';

const WAI_REQUEST = /:Network\.Wai\.Internal\.Request$/;
const [METHOD_FIELD, PATH_FIELD] = [0, 2];
const MAX_PATH_BYTES = 200;
const LIBRARY_MODULE = /:(GHC|Data|Control|System|Network|Foreign|Database)\./;

/** The query string is left out: it is long, and often has a secret. */
function requestLine(reader: ValueReader, request: number): string {
  const textOf = (field: number): string => {
    const packed = packedBytes(reader, reader.child(request, field));
    return packed
      ? reader.memory.bytes(packed.start, Math.min(packed.bytes, MAX_PATH_BYTES)).toString()
      : '(thunk)';
  };
  return `${textOf(METHOD_FIELD)} ${textOf(PATH_FIELD)}`;
}

/** A record of variables and functions is a program's environment, which all its threads have. */
function isPlainData(reader: ValueReader, record: number, pointers: number): boolean {
  return Array.from({ length: pointers }, (_, index) => reader.child(record, index)).every((field) => {
    const category = reader.closures.info(field)?.type.category;
    return (
      category !== 'mutable' &&
      category !== 'function' &&
      !reader.constructorAt(field)?.known.endsWith(' box')
    );
  });
}

export function asLocal(
  reader: ValueReader,
  address: number,
  site: Site,
  text: () => string,
): LocalValue | null {
  const closure = reader.closures.settle(address);
  const constructor = reader.constructorAt(closure);
  if (!constructor) return null;
  const { fullName, info } = constructor;
  if (WAI_REQUEST.test(fullName) && info.pointers > PATH_FIELD)
    return { kind: 'request', text: () => requestLine(reader, closure) };
  if (packedBytes(reader, closure) || characterIn(reader, closure) !== null) return { kind: 'text', text };
  const isOwn = fullName.startsWith('main:') || (site.location !== null && !LIBRARY_MODULE.test(fullName));
  if (!isOwn) return null;
  return { kind: isPlainData(reader, closure, info.pointers) ? 'record' : 'context', text };
}
