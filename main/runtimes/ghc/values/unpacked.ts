// Values that lie in the words of the record that has them.
import { quoted } from '../../../../shared/text/quoting.ts';
import { type Placed, wordsOf } from '../records/fit.ts';
import { showBits } from './numbers.ts';
import type { ValueReader } from './reader.ts';
import { showPacked } from './strings.ts';

const LAST_CODE_POINT = 0x10ffff;

/** A number, character or string. Null for anything else. */
export function showUnpacked(reader: ValueReader, closure: number, placed: Placed): string | null {
  const { representation, pointers, offsets } = placed;
  const { form, type, slots } = representation;
  if (form === 'number') {
    const bytes = reader.memory.bytes(reader.wordAddress(closure, 0) + offsets[0], Number(slots[0]));
    const bits = BigInt(`0x0${Buffer.from(bytes).reverse().toString('hex')}`);
    if (type !== 'Char') return showBits(bits, type);
    const code = Number(BigInt.asUintN(32, bits));
    return code <= LAST_CODE_POINT ? quoted(String.fromCodePoint(code), "'") : null;
  }
  if (form !== 'product') return null;
  const [start, bytes] = wordsOf(placed).map((index) => reader.word(closure, index));
  if (type === 'ByteString') return showPacked(reader, { start, bytes, encoding: null });
  // GHC 9.2 comes with a `text` that uses UTF-16, and an unpacked value does not tell its version.
  if (type !== 'Text' || reader.closures.layout.series === '9.2') return null;
  const array = reader.array(reader.child(closure, pointers[0]));
  if (!array || start + bytes > array.bytes) return null;
  return showPacked(reader, { start: array.start + start, bytes, encoding: 'utf8' });
}
