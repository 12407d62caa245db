import { createHash } from 'node:crypto';
import type { Digest, Role } from '../../../models/contents.ts';
import type { Site } from '../../../models/heap.ts';
import { characterIn, walkList } from './lists.ts';
import { knownName, type ValueReader } from './reader.ts';
import { SLICE_TYPES } from './strings.ts';

/** A buffer too long to read is judged by this many pieces, from its start to its end. */
const PIECES = 4;

export function roleOf({ typeFullName, counted, category }: Site): Role | null {
  if (!counted || (category !== 'bytes' && category !== 'collection')) return null;
  if (typeFullName === 'ARR_WORDS') return 'buffer';
  const name = knownName(typeFullName);
  if (name === 'list') return 'cell';
  return SLICE_TYPES.includes(name) ? 'slice' : null;
}

export function bufferDigest(reader: ValueReader, buffer: number, maxBytes: number): Digest | null {
  const array = reader.array(buffer);
  if (!array) return null;
  const { start, bytes } = array;
  const [count, length] = bytes <= maxBytes ? [1, bytes] : [PIECES, Math.ceil(maxBytes / PIECES)];
  const hash = createHash('sha1');
  let isBlank = true;
  for (let index = 0; index < count; index++) {
    const piece = reader.memory.bytes(start + Math.floor(((bytes - length) * index) / (PIECES - 1)), length);
    isBlank &&= piece.equals(Buffer.alloc(piece.length));
    hash.update(piece);
  }
  return isBlank ? null : { key: `${bytes} ${hash.digest('base64')}`, length: bytes };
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
