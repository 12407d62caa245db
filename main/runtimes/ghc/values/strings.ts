import { quoted } from '../../../../shared/text/quoting.ts';
import { plural } from '../../../../shared/text/format.ts';
import type { Extent } from '../../../models/contents.ts';
import { MAX_CHARACTERS, showBytes } from '../../previews.ts';
import type { ValueReader } from './reader.ts';

const MAX_CHARACTER_BYTES = 4;

export const SLICE_TYPES = ['Text', 'ByteString', 'LazyText.Chunk', 'LazyByteString.Chunk'];

/** Packed characters. Those of a ByteString have no encoding. */
export interface Packed extends Extent {
  encoding: 'utf8' | 'utf16le' | null;
}

/** What a Text or a ByteString, or one chunk of a lazy one, consists of. */
export function packedBytes(reader: ValueReader, closure: number): Packed | null {
  const constructor = reader.constructorAt(closure);
  if (!constructor || !SLICE_TYPES.includes(constructor.known)) return null;
  const { known, fullName, info } = constructor;
  const length = reader.word(closure, info.nonPointers - 1);
  if (known.includes('ByteString')) {
    // Before bytestring 0.11 an offset lay between the address and the length.
    const offset = info.nonPointers === 3 ? reader.word(closure, 1) : 0;
    return { start: reader.word(closure, 0) + offset, bytes: length, encoding: null };
  }
  const array = reader.array(reader.child(closure, 0));
  const unit = /^text-[01]\./.test(fullName) ? 2 : 1;
  const offset = reader.word(closure, 0);
  if (!array || (offset + length) * unit > array.bytes) return null;
  return {
    start: array.start + offset * unit,
    bytes: length * unit,
    encoding: unit === 2 ? 'utf16le' : 'utf8',
  };
}

export function showPacked({ memory }: ValueReader, { start, bytes, encoding }: Packed): string {
  const wanted = Math.min(bytes, (MAX_CHARACTERS + 1) * MAX_CHARACTER_BYTES);
  const head = memory.bytes(start, wanted);
  if (head.length < wanted) return `${plural(bytes, 'byte')}, not in the dump`;
  if (encoding === null) return showBytes(head, bytes);
  const characters = [...head.toString(encoding)];
  const shown = quoted(characters.slice(0, MAX_CHARACTERS).join(''));
  return characters.length > MAX_CHARACTERS ? `${shown}… (${plural(bytes, 'byte')})` : shown;
}
