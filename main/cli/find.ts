// From what the user typed to a selection in the heap.
import type { CensusRow, HeapObject, HeapSubject, TraceQueries } from '../../shared/contract.ts';
import { formatLocation } from '../../shared/format.ts';
import { InputError } from '../../shared/problems.ts';
import { ALL } from './options.ts';
import { list } from './pages.ts';
import { didYouMean } from './suggest.ts';

/** A class's prototype bears its name, so among types of one full name, one with nearly all the bytes is meant. */
const CLEAR_SHARE = 0.9;

/** `found` is largest first. */
function oneOf(found: CensusRow[], name: string): CensusRow {
  const [first] = found;
  const isOneName = found.every(({ fullName }) => fullName === first.fullName);
  const bytes = found.reduce((sum, row) => sum + row.bytes, 0);
  if (isOneName && (!first.location || first.bytes >= bytes * CLEAR_SHARE)) return first;
  const spellings = found.flatMap(({ fullName, location }) => {
    if (!isOneName) return [fullName];
    return location ? [`"${fullName} ${formatLocation(location)}"`] : [];
  });
  if (new Set(spellings).size === 1) return first;
  throw new InputError(`several types are called ${name}. Use ${[...new Set(spellings)].join(' or ')}.`);
}

/** The one type that `--type` names, by its full or short name. */
export function findType(trace: TraceQueries, name: string): CensusRow {
  const found = trace.findTypes(name);
  if (found.length === 1) return found[0];
  if (found.length > 1) return oneOf(found, name);
  const types = list(ALL, (range) => trace.census({ ...range, by: 'type', sort: 'bytes' })).rows;
  // A suggestion should be one word that can be typed.
  const advice = didYouMean(
    name,
    types.map((row) => (row.name.includes(' ') ? row.fullName : row.name)),
  );
  throw new InputError(
    `no live object has the type ${name}. ${advice ?? '"stillframe heap" lists the types.'}`,
  );
}

export function findObject(trace: TraceQueries, id: string): number {
  const object = trace.findObject(id);
  if (object !== null) return object;
  throw new InputError(`no live object has the id ${id}. "stillframe objects" lists ids.`);
}

/** No type's name starts with a digit, and every address does. */
export function findTypeOrObject(trace: TraceQueries, text: string): HeapSubject {
  const object = /^\d/.test(text) ? findObject(trace, text) : trace.findObject(text);
  return object === null ? findType(trace, text).subject : { kind: 'object', object };
}

export function objectOf(trace: TraceQueries, object: number): HeapObject {
  return trace.objects({ subject: { kind: 'object', object }, offset: 0, limit: 1 }).rows[0];
}
