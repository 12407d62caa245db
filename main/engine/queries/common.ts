import type { Named, Page, Range } from '../../../shared/contract.ts';
import type { Tally } from '../../models/results.ts';

export { matcher } from '../../../shared/names.ts';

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

/** Only the fields that the contract has, so that no more crosses to the window. */
export function named({ name, fullName, category, module, location, approximate }: Named): Named {
  return { name, fullName, category, module, location, approximate };
}

/** A name for something that is no code and no type. */
export function plainName(name: string, category: Named['category'] = 'root'): Named {
  return { name, fullName: name, category, module: null, location: null, approximate: false };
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
