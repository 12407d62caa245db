import type { Area, HeapObject, HeapSubject, TraceQueries } from '../../../../shared/contract.ts';
import { isDeadArea } from '../../../../shared/contract/memory.ts';
import { formatAddress } from '../../../../shared/text/format.ts';
import { named } from '../../../../shared/text/names.ts';
import { largest, largestFirst } from '../../../analysis/largest.ts';
import type { Contents } from '../../../models/contents.ts';
import { ROOT, targetOf } from '../../../models/heap.ts';
import { memoize } from '../../../models/memoize.ts';
import type { TraceData } from '../../trace-data.ts';
import { pageOf } from '../common.ts';
import { wholeValuesOf } from './values.ts';
import type { Selections } from '../../derived/selections.ts';

/** Ranking takes the first of these numbers of objects that is enough, or else all of them. */
const FIRST_RANKED = 1024;
const RANKED = [FIRST_RANKED, 32 * FIRST_RANKED];

export const hasDecimalIds = (data: TraceData): boolean => data.rows('heap')[0].traits.idStyle === 'decimal';

/** Its address. What has none, such as a set of roots, goes by its number. */
export function idOf(data: TraceData, object: number): string {
  const address = data.cell('address', object);
  if (address === 0) return `#${object}`;
  return hasDecimalIds(data) ? String(address) : formatAddress(address);
}

/** DevTools writes an id as `@123`. */
const decimalIds = (text: string): number[] => (/^@?\d+$/.test(text) ? [Number(text.replace('@', ''))] : []);

/** A pointer copied from a debugger may carry a tag in its low bits. */
function hexIds(text: string): number[] {
  const address = /^(0x)?[\da-f]+$/i.test(text) ? parseInt(text, 16) : 0;
  return [address, address - (address % 8)];
}

/** A root that gathers dead blocks goes by them, so that it is never said to keep them alive. */
export function areaOf(data: TraceData, object: number): Area | null {
  const { area, counted } = data.siteOf(object);
  if (area || counted || object === ROOT) return area ?? null;
  const edge = data.cell('firstEdge', object);
  if (edge === data.cell('firstEdge', object + 1)) return null;
  const held = data.siteOf(targetOf(data.cell('edgeTarget', edge))).area;
  return isDeadArea(held) ? held : null;
}

export function objectAt(data: TraceData, object: number): HeapObject {
  const site = data.siteOf(object);
  const dominator = data.hasDominators ? data.cell('dominator', object) : ROOT;
  return {
    ...named(site),
    object,
    id: idOf(data, object),
    type: site.typeFullName,
    area: areaOf(data, object),
    bytes: data.cell('size', object),
    retained: data.hasDominators ? data.cell('retained', object) : null,
    dominator: dominator === ROOT ? null : idOf(data, dominator),
  };
}

/** The buffer that starts at an address, though it goes by that of the part in use. */
function bufferAt(data: TraceData, contents: () => Contents | null, start: number): number | null {
  const values = wholeValuesOf(data, contents);
  if (typeof values === 'string' || !values.bufferOf) return null;
  const addresses = data.column('address');
  const next = addresses.reduce(
    (least, address) => (address > start && address < least ? address : least),
    Infinity,
  );
  const object = addresses.indexOf(next);
  return object >= 0 && values.bufferOf(next, object)?.start === start ? object : null;
}

export function objectQueries(
  data: TraceData,
  selections: Selections,
  contents: () => Contents | null = () => null,
): Pick<TraceQueries, 'objects' | 'findObject'> {
  const ranked = memoize(2, ({ subject, count }: { subject: HeapSubject | null; count: number }) =>
    RANKED.includes(count)
      ? largest(selections.members(subject), data.column('retained'), count)
      : largestFirst(selections.members(subject), data.column('retained')),
  );
  return {
    objects({ subject = null, ...range }) {
      const total = selections.members(subject).length;
      const count = RANKED.find((some) => some >= Math.min(total, range.offset + range.limit)) ?? total;
      // A page's objects lie all over the heap: for many of them, whole columns are cheaper than chunks.
      if (count > FIRST_RANKED)
        for (const name of ['site', 'size', 'address', 'dominator'] as const) data.column(name);
      return {
        ...pageOf(ranked({ subject, count }), range, (object: number) => objectAt(data, object)),
        total,
      };
    },
    findObject(id) {
      const addresses = data.column('address');
      if (/^#\d+$/.test(id)) return addresses[Number(id.slice(1))] === 0 ? Number(id.slice(1)) : null;
      const wanted = (hasDecimalIds(data) ? decimalIds : hexIds)(id.trim()).filter((address) => address > 0);
      const found = wanted.map((address) => addresses.indexOf(address));
      return (
        found.find((object) => object >= 0) ??
        (wanted.length > 0 ? bufferAt(data, contents, wanted[0]) : null)
      );
    },
  };
}
