// Arrays and vectors.
import { plural } from '../../../../shared/text/format.ts';
import type { Collection, Entries } from '../../../models/collections.ts';
import { ROOT } from '../../../models/heap.ts';
import { WORD } from '../layout.ts';
import { showWord } from '../values/numbers.ts';
import type { Link, Links } from './links.ts';

const WIDTHS = [1, 2, 4, 8];

function* pointers(links: Links, array: Link, from: number, count: number): Entries {
  for (const element of links.elements(array, from, count)) yield links.entry(array, null, element);
  return undefined;
}

/** Types are erased, so all that tells an element's width is that the elements fill their array. */
function* numbers(links: Links, array: Link, from: number, count: number): Entries {
  const { memory } = links.reader;
  const { start = 0, bytes = 0 } = links.reader.array(links.address(array)) ?? {};
  if (count === 0) return undefined;
  const width = WIDTHS.find((some) => some * (from + count) === bytes);
  if (width === undefined)
    return 'The type of its elements is not in the dump, and their width cannot be told.';
  const show = (at: number): string =>
    width === WORD ? showWord(links.reader.bits(at)) : String(memory.bytes(at, width).readUIntLE(0, width));
  for (let index = from; index < from + count; index++)
    yield { key: null, value: () => show(start + index * width), holder: ROOT };
  return undefined;
}

/** Null unless `array` is an array of pointers, or of bytes if `count` says how many elements those make. */
export function arrayCollection(links: Links, array: Link, from = 0, count?: number): Collection | null {
  const bytes = links.reader.array(links.address(array))?.bytes;
  if (bytes === undefined) return null;
  if (links.typeName(array) !== 'ARR_WORDS') {
    const length = count ?? bytes / WORD;
    return { kind: 'list', count: length, entries: () => pointers(links, array, from, length) };
  }
  if (count === undefined) return null;
  const width = bytes / (from + count);
  return {
    kind: 'list',
    count,
    caveat: WIDTHS.includes(width)
      ? `The type of its elements is not in the dump. As a guess, each is shown as a number of ${plural(width, 'byte')}, since that many fill its array.`
      : undefined,
    entries: () => numbers(links, array, from, count),
  };
}
