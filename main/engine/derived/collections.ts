import type { Collection, Item } from '../../models/collections.ts';
import type { Contents } from '../../models/contents.ts';
import type { TraceData } from '../trace-data.ts';

export function collectionAt(data: TraceData, contents: Contents, object: number): Collection | null {
  const address = data.cell('address', object);
  return address === 0 ? null : (contents.collection?.(address, object) ?? null);
}

export function itemText(data: TraceData, contents: Contents, item: Item): string {
  if (typeof item === 'object') return item.text();
  if (typeof item !== 'number') return typeof item === 'string' ? item : item();
  const address = data.cell('address', item);
  return (address === 0 ? null : contents.preview(address, item)) ?? data.siteOf(item).name;
}
