// The fields of a record whose declaration is known.
import type { Field } from '../../../models/contents.ts';
import { fieldLabel } from '../../../models/heap.ts';
import { partsOf, type Placed, wordsOf } from '../records/fit.ts';
import type { RecordField } from '../records/records.ts';
import type { Previewer } from './preview.ts';

/** An unpacked product of the program's has a row for each part, and so has one with several pointers. */
function rowsOf(name: string, placed: Placed): { name: string; placed: Placed }[] {
  const { parts = [], type } = placed.representation;
  if (parts.length < 2 || (type && placed.pointers.length < 2)) return [{ name, placed }];
  return partsOf(placed).flatMap((part, at) => rowsOf(`${name}.${parts[at].name ?? at + 1}`, part));
}

const namedRows = (record: RecordField[]): ReturnType<typeof rowsOf> =>
  record.flatMap(({ name, placed }, at) => (placed ? rowsOf(name ?? `field ${at + 1}`, placed) : []));

export const pointerName = (record: RecordField[], label: number): string | null =>
  namedRows(record).find(({ placed }) => placed.pointers.some((index) => fieldLabel(index) === label))
    ?.name ?? null;

/** `stored` are the closure's pointers and then its words. Those that no field accounts for come last. */
export function inDeclaredOrder(
  previewer: Previewer,
  closure: number,
  record: RecordField[],
  stored: Field[],
): Field[] {
  const pointerCount = stored.filter(({ value }) => typeof value === 'number').length;
  const rest = new Set(stored);
  const named = namedRows(record).flatMap(({ name, placed }): Field[] => {
    const { pointers, representation } = placed;
    const words = wordsOf(placed).map((index) => pointerCount + index);
    for (const index of [...pointers, ...words]) rest.delete(stored[index]);
    const preview = previewer.previewField(closure, placed);
    if (pointers.length === 0)
      return [{ label: fieldLabel(words.at(0) ?? 0), name, value: preview, weak: false }];
    const isWhole = pointers.length === 1 || representation.form !== 'opaque';
    return isWhole
      ? pointers.map((index) => ({ ...stored[index], name, preview }))
      : [...pointers, ...words].map((index) => ({ ...stored[index], name }));
  });
  return [...named, ...rest];
}
