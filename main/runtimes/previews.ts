// How any runtime's text and bytes are shown.
import { plural } from '../../shared/text/format.ts';

export const MAX_CHARACTERS = 80;
const MAX_HEX_BYTES = 16;
/** Bytes are shown as text if at least this share of them is printable. */
const MIN_PRINTABLE = 0.75;
const ESCAPES: Record<string, string> = { '\n': '\\n', '\r': '\\r', '\t': '\\t', '\\': '\\\\' };

const escaped = (character: string): string =>
  ESCAPES[character] ?? `\\u{${character.codePointAt(0)?.toString(16)}}`;

/** Nothing that could move a cursor or reorder a line is left as it is. */
export function quoted(text: string, quote = '"'): string {
  return quote + text.replace(/[\\\p{C}\p{Zl}\p{Zp}]/gu, escaped).replaceAll(quote, `\\${quote}`) + quote;
}

/** `head` is the start of so many bytes. */
export function showBytes(head: Buffer, bytes: number): string {
  const text = head.toString('latin1', 0, MAX_CHARACTERS);
  if (text.replace(/[^ -~\t\r\n]/g, '').length < text.length * MIN_PRINTABLE) {
    const hex = head.toString('hex', 0, MAX_HEX_BYTES).replace(/..(?!$)/g, '$& ');
    return `${plural(bytes, 'byte')}: ${hex}${bytes > MAX_HEX_BYTES ? ' …' : ''}`;
  }
  const shown = quoted(text).replace(/[^ -~]/g, escaped);
  return bytes > text.length ? `${shown}… (${plural(bytes, 'byte')})` : shown;
}
