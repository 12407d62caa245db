// How any runtime's text and bytes are shown.
import { plural } from '../../shared/text/format.ts';
import { escaped, quoted } from '../../shared/text/quoting.ts';

export const MAX_CHARACTERS = 80;
const MAX_HEX_BYTES = 16;
/** Bytes are shown as text if at least this share of them is printable. */
const MIN_PRINTABLE = 0.75;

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
