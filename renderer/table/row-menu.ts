// What can be copied from a row, whichever table or graph it is in.
import type { Cell } from '../../shared/exports/formats.ts';
import type { SourceLocation } from '../../shared/source/location.ts';
import { times } from '../ui/names.ts';
import type { Host, MenuItem } from '../ui/host.ts';
import type { KeyUse } from '../ui/keys.ts';

export const TABLE_KEYS: KeyUse[] = [
  ['↑ ↓', 'Move'],
  ['→ ←, Space', 'Open or close a row'],
  ['Enter', 'Zoom to it, or follow it'],
  ['CmdOrCtrl+C', 'Copy the row'],
];

/** A row's plain fields, and those of what it is made of. */
function fieldsOf(row: object, fields: Record<string, Cell> = {}): Record<string, Cell> {
  const nested: object[] = [];
  for (const [name, value] of Object.entries(row) as [string, unknown][]) {
    // These mean something only to this analysis.
    if (name === 'subject' || (name === 'id' && 'node' in row)) continue;
    if (name === 'location') {
      const location = value as SourceLocation | null;
      fields.file ??= location?.file ?? null;
      fields.line ??= location?.line ?? null;
    } else if (typeof value === 'object' && value !== null)
      nested.push(Array.isArray(value) ? (Object(value[0]) as object) : value);
    else fields[name] ??= (value ?? null) as Cell;
  }
  for (const part of nested) if (!(part instanceof String)) fieldsOf(part, fields);
  return fields;
}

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
