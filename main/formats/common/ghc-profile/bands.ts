// How the bands of each kind of heap profile are shown.
import type { Breakdown, Named } from '../../../../shared/contract.ts';
import { plainName } from '../../../../shared/text/names.ts';
import type { BandName } from '../../../models/timeline.ts';
import { type ClosureType, closureType } from '../../../runtimes/ghc/closure-types.ts';
import { describeConstructor } from '../../../runtimes/ghc/constructor-names.ts';
import {
  constructorOf,
  type CostCentre,
  functionOf,
  type InfoTable,
  locationOf,
  MAIN,
  nameCostCentre,
} from './code.ts';

/** By the letter after `-h`. */
export const BREAKDOWNS = {
  c: { name: 'cost centre', matches: null },
  // The module is that of a cost centre, which says nothing of the object's own code.
  m: { name: 'module', matches: null },
  d: { name: 'closure description', matches: null },
  y: { name: 'type', matches: null },
  r: { name: 'retainer set', matches: null },
  b: { name: 'biography', matches: null },
  T: { name: 'closure type', matches: 'type' },
  i: { name: 'info table', matches: 'address' },
  e: { name: 'era', matches: null },
  unknown: { name: 'band', matches: null },
} satisfies Record<string, Breakdown>;

export type BreakdownLetter = keyof typeof BREAKDOWNS;

const SHOWN_CALLERS = 3;

const BIOGRAPHIES = new Map([
  ['LAG', 'made, and not yet used'],
  ['USE', 'between its first use and its last'],
  ['DRAG', 'kept after its last use'],
  ['VOID', 'never used'],
  ['INHERENT_USE', 'primitive objects, whose use is not tracked'],
]);

export function closureTypeNamed(name: string): ClosureType | undefined {
  for (let number = 1, type; (type = closureType(number)); number++) if (type.name === name) return type;
  return undefined;
}

const band = (id: string, named: Named, detail: string | null = null): BandName => ({ ...named, id, detail });

export function constructorBand(id: string, fullName: string): BandName {
  const { module, shortName, category } = describeConstructor(fullName);
  return band(id, { ...plainName(fullName, category), name: shortName, module });
}

export function closureTypeBand(id: string, { shortName, name, category }: ClosureType): BandName {
  return band(id, { ...plainName(name, category), name: `${shortName} (${name})` });
}

/** A band of which only its name is known. */
export function namedBand(letter: BreakdownLetter, id: string): BandName {
  const plain = plainName(id, 'data');
  if (letter === 'm') return band(id, { ...plain, module: id });
  if (letter === 'e') return band(id, plainName(`era ${id}`, 'data'));
  if (letter === 'b') return band(id, plain, BIOGRAPHIES.get(id));
  // The number in front tells apart names that were cut to the same start.
  if (letter === 'c' || letter === 'r')
    return band(id, { ...plain, name: id.replace(/^(\(\d+\))(.+)/, '$2 $1') });
  const type = closureTypeNamed(id);
  if (type) return closureTypeBand(id, type);
  return letter === 'T' ? constructorBand(id, id) : band(id, plain);
}

/** Takes a stack innermost first, and spells it as GHC does. */
export function stackBand(stack: CostCentre[]): BandName {
  const names = (stack.length > 0 ? stack : [MAIN]).map(nameCostCentre);
  const shown = names.slice(0, SHOWN_CALLERS).map(({ name }) => name);
  const fullName = names.map((named) => named.fullName).join('/');
  return band(fullName, {
    ...names[0],
    name: [...shown, ...(names.length > SHOWN_CALLERS ? ['…'] : [])].join('/'),
    fullName,
    location: names.find(({ location }) => location)?.location ?? null,
  });
}

/** An entry does not say where a constructor was defined, but only GHC's own look like `I#`, `:` and `(,)`. */
const shortConstructor = (name: string): string =>
  /^:$|^\(|#$/.test(name) ? describeConstructor(`base:GHC.Types.${name}`).shortName : name;

export function infoBand(id: string, table: InfoTable): BandName {
  const type = closureType(table.closureType);
  const constructor = constructorOf(table);
  const what = constructor === null ? (type?.shortName ?? 'object') : shortConstructor(constructor);
  const owner = constructor === null ? functionOf(table) : table.label || null;
  const name = owner && constructor === null ? `${what} ${owner}` : `${what} in ${owner ?? table.module}`;
  const named: Named = {
    name,
    fullName: `${name} (${table.symbol}, ${id})`,
    category: constructor === ':' ? 'collection' : (type?.category ?? 'data'),
    module: table.module || null,
    location: locationOf(table),
    approximate: false,
  };
  return band(
    id,
    named,
    table.type && table.type !== what && constructor !== ':' ? `:: ${table.type}` : null,
  );
}

/** For a profile that does not say what kind it is. */
export function guessLetter(ids: string[]): BreakdownLetter {
  if (ids.length === 0) return 'unknown';
  if (ids.every((id) => /^0x[\da-f]+$/i.test(id))) return 'i';
  if (ids.every((id) => BIOGRAPHIES.has(id))) return 'b';
  if (ids.every((id) => /^\d+$/.test(id))) return 'e';
  if (ids.some((id) => /^\(\d+\).*\//.test(id))) return 'c';
  if (ids.every((id) => /^\(\d+\)|^MANY$/.test(id))) return 'r';
  return ids.some((id) => /^[\w.-]+:\p{Lu}/u.test(id)) ? 'T' : 'unknown';
}
