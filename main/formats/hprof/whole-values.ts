// Extents are places in the file.
import { ROOT, type StoredHeap } from '../../models/heap.ts';
import type { WholeValue, WholeValues } from '../../models/whole-values.ts';
import { isText } from './names.ts';
import { BYTE, CHAR, INT } from './sub-records.ts';
import type { Values } from './values.ts';

const ENCODINGS = { latin1: 'latin1', 'utf-16le': 'utf16le', 'utf-16be': 'utf16be' } as const;
const MISSING: WholeValue = { encoding: null, pieces: [{ gap: 'missing' }] };
/** Turning more than this into digits would take many seconds. */
const MAX_INTEGER_WORDS = 2 ** 20;

const isStorage = (type: string): boolean => type === 'byte[]' || type === 'char[]';

function array(values: Values, object: number): WholeValue {
  const { type, length = 0, offset: start = null } = values.elements(object) ?? {};
  if (start === null) return MISSING;
  if (type === BYTE) return { encoding: 'bytes', pieces: [{ start, bytes: length }] };
  return type === CHAR ? { encoding: 'utf16be', pieces: [{ start, bytes: 2 * length }] } : MISSING;
}

function string(values: Values, object: number): WholeValue {
  const characters = values.characters(object);
  if (!characters) return MISSING;
  const { offset, length, encoding } = characters;
  const bytes = encoding === 'latin1' ? length : 2 * length;
  return { encoding: ENCODINGS[encoding], pieces: [{ start: offset, bytes }] };
}

function bigInteger(values: Values, object: number): WholeValue | null {
  const { type, length = 0, offset = null } = values.elements(values.reference(object, 'mag')) ?? {};
  if (type !== INT || offset === null || length > MAX_INTEGER_WORDS) return null;
  const magnitude = BigInt(`0x0${values.bytes(offset, 4 * length).toString('hex')}`);
  return { encoding: null, pieces: [`${values.number(object, 'signum') === -1 ? '-' : ''}${magnitude}`] };
}

export function javaWholeValues(values: Values, heap: StoredHeap, fileBytes: number): WholeValues {
  return {
    roleOf: ({ typeFullName }) =>
      isStorage(typeFullName) ? 'storage' : isText(typeFullName) ? 'view' : null,
    open(_, object) {
      const type = object === ROOT ? '' : heap.siteOf(object).typeFullName;
      if (isStorage(type)) return array(values, object);
      if (isText(type)) return string(values, object);
      return type === 'java.math.BigInteger' ? bigInteger(values, object) : null;
    },
    bytes: (start, length) => values.bytes(start, Math.max(0, Math.min(length, fileBytes - start))),
  };
}
