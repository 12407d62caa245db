import type { Named, Page, Range } from '../../../shared/contract.ts';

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

/** Equal for names that look the same, even in two traces. */
export const placeKey = ({ name, module, location }: Named): string =>
  `${name}\0${module}\0${location?.span}`;
