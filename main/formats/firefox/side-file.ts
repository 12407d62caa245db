// The names that `samply record --unstable-presymbolicate` saves beside a profile.
import { existsSync } from 'node:fs';
import { type Fields, fieldsOf, listOf, numberOf, scanJson, textOf } from '../common/profile/json.ts';
import { firstUsable, withFile } from '../../io/side-files.ts';
import type { Library, ProfileFrame } from './frames.ts';

/** Outermost first. Null for an address that the file does not have. */
export type SavedNames = (library: Library, offset: number) => ProfileFrame[] | null;

/** samply replaces the last extension. The profile may have been packed or unpacked since. */
export function sideFileOf(profile: string): string | null {
  const stem = profile.replace(/\.[^.\\/]*$/, '');
  const stems = [stem, profile, stem.replace(/\.json$/, '')];
  return stems.map((start) => `${start}.syms.json`).find((path) => existsSync(path)) ?? null;
}

/** Its letters come in either case, with or without dashes and an age of 0. */
const plainId = (id: string): string => id.replaceAll('-', '').toLowerCase().padEnd(33, '0');

function namesOf(lib: Fields, strings: unknown[]): Map<number, ProfileFrame[]> {
  const text = (index: unknown): string => textOf(strings[numberOf(index)]);
  const names = new Map<number, ProfileFrame[]>();
  for (const [index, known] of Map.groupBy(listOf(lib.known_addresses).map(listOf), ([, symbol]) => symbol)) {
    const { symbol, frames } = fieldsOf(listOf(lib.symbol_table)[numberOf(index)]);
    if (text(symbol) === '') continue;
    // samply 0.13 keeps the lines and inlined calls of only one address in each function, and does not say of which.
    const calls = known.length === 1 ? listOf(frames).map(fieldsOf).reverse() : [];
    const own = (calls.length > 0 ? calls : [{}]).map((call: Fields, depth): ProfileFrame => ({
      name: (depth > 0 && text(call.function)) || text(symbol),
      kind: 'native',
      file: text(call.file),
      line: numberOf(call.line, 0),
      inlined: depth > 0,
    }));
    for (const [offset] of known) names.set(numberOf(offset), own);
  }
  return names;
}

/** Null if it cannot be read. */
export function readSideFile(path: string): SavedNames | null {
  const [strings, libs]: unknown[][] = [[], []];
  const isWhole = firstUsable([path], () =>
    withFile(path, (file) =>
      scanJson(file, (scanner) => {
        for (const key of scanner.keys()) {
          if (key === 'string_table') scanner.elements((text) => strings.push(text));
          else if (key === 'data') scanner.elements((lib) => libs.push(lib));
          else scanner.skipValue();
        }
      }),
    ),
  );
  if (!isWhole) return null;
  const byId = new Map(
    libs.map(fieldsOf).map((lib) => [plainId(textOf(lib.debug_id)), namesOf(lib, strings)]),
  );
  return ({ debugId }, offset) => byId.get(plainId(debugId))?.get(offset) ?? null;
}
