import type { Named, Page, Range } from '../../../shared/contract.ts';
import type { Tally } from '../../models/results.ts';

interface Sliceable<Item> {
  length: number;
  slice(start: number, end: number): ArrayLike<Item>;
}

export function pageOf<Item, Row>(
  items: Sliceable<Item>,
  { offset, limit }: Range,
  toRow: (item: Item) => Row,
): Page<Row> {
  return { total: items.length, rows: Array.from(items.slice(offset, offset + limit), toRow) };
}

export function total(parts: Tally[]): Tally {
  return parts.reduce((sum, { count, bytes }) => ({ count: sum.count + count, bytes: sum.bytes + bytes }), {
    count: 0,
    bytes: 0,
  });
}

/** Equal for names that look the same, even in two traces. */
export const placeKey = ({ name, module, location }: Named): string =>
  `${name}\0${module}\0${location?.span}`;
