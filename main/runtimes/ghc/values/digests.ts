import type { Digest, Role } from '../../../models/contents.ts';
import type { Site } from '../../../models/heap.ts';
import { digestOf } from '../../digest.ts';
import { characterIn, walkList } from './lists.ts';
import { knownName, type ValueReader } from './reader.ts';
import { SLICE_TYPES } from './strings.ts';

export function roleOf({ typeFullName, counted, category }: Site): Role | null {
  if (!counted || (category !== 'bytes' && category !== 'collection')) return null;
  if (typeFullName === 'ARR_WORDS') return 'buffer';
  const name = knownName(typeFullName);
  if (name === 'list') return 'cell';
  return SLICE_TYPES.includes(name) ? 'slice' : null;
}

export function bufferDigest(reader: ValueReader, buffer: number, maxBytes: number): Digest | null {
  const array = reader.array(buffer);
  return array && digestOf(reader.memory, array.start, array.bytes, maxBytes);
}

export function stringDigest(reader: ValueReader, first: number, maxLength: number): Digest | null {
  let key = '';
  let isEvaluated = true;
  const { length, end } = walkList(reader, first, maxLength, (cell) => {
    const character = characterIn(reader, cell);
    if (character === null) isEvaluated = false;
    else key += character;
  });
  return isEvaluated && end === 'nil' ? { key, length } : null;
}
