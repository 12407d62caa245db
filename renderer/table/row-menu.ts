// What can be copied from a row, whichever table or graph it is in.
import { times } from '../ui/names.ts';
import type { Host, MenuItem } from '../ui/host.ts';
import type { KeyUse } from '../ui/keys.ts';
import { fieldsOf } from './csv-rows.ts';

export const TABLE_KEYS: KeyUse[] = [
  ['↑ ↓', 'Move'],
  ['→ ←, Space', 'Open or close a row'],
  ['Enter', 'Zoom to it, or follow it'],
  ['CmdOrCtrl+C', 'Copy the row'],
];

function factsOf(
  row: unknown,
): Record<'name' | 'fullName' | 'place' | 'id' | 'address' | 'path', string | undefined> {
  const fields = fieldsOf(Object(row) as object);
  const text = (name: string): string | undefined => String(fields[name] ?? '') || undefined;
  return {
    name: text('name') ?? text('label'),
    fullName: text('fullName'),
    place: text('file') && `${text('file')}:${text('line')}`,
    id: text('id'),
    address: text('address'),
    path: text('path'),
  };
}

/** A line for each frame of a stack, or step of a path. */
export function chainText(rows: unknown[]): string {
  const lines = rows.map((row) => {
    const { name = '', place } = factsOf(row);
    const { repeat, module } = fieldsOf(Object(row) as object);
    // The row's own: that of a step inside it points the other way.
    const { edge } = Object(row) as { edge?: string };
    const where = place ?? module;
    return `${name}${times(Number(repeat ?? 1))}${edge ? ` (${edge})` : ''}${where ? `  ${where}` : ''}`;
  });
  return lines.join('\n');
}

/** `trail` runs from the top of a tree down to the row. */
export function copyItems(host: Host, trail: unknown[]): MenuItem[] {
  const { name, fullName, place, id, address, path } = factsOf(trail.at(-1));
  const texts = {
    Name: name,
    'Full Name': fullName === name ? undefined : fullName,
    Id: id,
    Address: address,
    'File and Line': place,
    'File Path': path,
    'Path from the Top': trail.length > 1 && name ? chainText(trail) : undefined,
  };
  return Object.entries(texts).flatMap(([what, text]) =>
    text ? [{ title: `Copy ${what}`, choose: () => host.copy(text) }] : [],
  );
}
