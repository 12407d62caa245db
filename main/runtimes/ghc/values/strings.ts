import { plural } from '../../../../shared/text/format.ts';
import type { Extent } from '../../../models/contents.ts';
import type { ValueReader } from './reader.ts';

export const MAX_CHARACTERS = 80;
const MAX_CHARACTER_BYTES = 4;
const MAX_HEX_BYTES = 16;
/** Bytes are shown as text if at least this share of them is printable. */
const MIN_PRINTABLE = 0.75;
const ESCAPES: Record<string, string> = { '\n': '\\n', '\r': '\\r', '\t': '\\t', '\\': '\\\\' };

export const SLICE_TYPES = ['Text', 'ByteString', 'LazyText.Chunk', 'LazyByteString.Chunk'];

/** Packed characters. Those of a ByteString have no encoding. */
export interface Packed extends Extent {
  encoding: 'utf8' | 'utf16le' | null;
}

const escaped = (character: string): string =>
  ESCAPES[character] ?? `\\u{${character.codePointAt(0)?.toString(16)}}`;

/** Nothing that could move a cursor or reorder a line is left as it is. */
export function quoted(text: string, quote = '"'): string {
  return quote + text.replace(/[\\\p{C}\p{Zl}\p{Zp}]/gu, escaped).replaceAll(quote, `\\${quote}`) + quote;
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

function showBytes(head: Buffer, bytes: number): string {
  const text = head.toString('latin1', 0, MAX_CHARACTERS);
  if (text.replace(/[^ -~\t\r\n]/g, '').length < text.length * MIN_PRINTABLE) {
    const hex = head.toString('hex', 0, MAX_HEX_BYTES).replace(/..(?!$)/g, '$& ');
    return `${plural(bytes, 'byte')}: ${hex}${bytes > MAX_HEX_BYTES ? ' …' : ''}`;
  }
  const shown = quoted(text).replace(/[^ -~]/g, escaped);
  return bytes > text.length ? `${shown}… (${plural(bytes, 'byte')})` : shown;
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
