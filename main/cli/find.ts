// From what the user typed to a selection in the heap.
import type { CensusRow, HeapArea, HeapObject, HeapSubject, TraceQueries } from '../../shared/contract.ts';
import { HEAP_AREAS } from '../../shared/contract/memory.ts';
import { formatLocation, plural } from '../../shared/text/format.ts';
import { InputError } from '../../shared/input/problems.ts';
import { ALL, listedArea } from './options.ts';
import { list } from './pages.ts';
import { didYouMean } from './suggest.ts';

/** A class's prototype bears its name, so among types of one full name, one with nearly all the bytes is meant. */
const CLEAR_SHARE = 0.9;
const MAX_IDS = 3;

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

/** The one type that `--type` names, by its full or short name. Of several areas that have it, the largest is meant. */
export function findType(trace: TraceQueries, name: string, area?: HeapArea): CensusRow {
  const wanted = area && listedArea(trace.info(), area);
  const found = trace.findTypes(name).filter((row) => !wanted || (row.area ?? 'heap') === wanted);
  if (found.length === 1) return found[0];
  if (found.length > 1) return oneOf(found, name);
  const areas = wanted ? [wanted] : HEAP_AREAS;
  const types = list(ALL, (range) => trace.census({ ...range, by: 'type', sort: 'bytes', areas })).rows;
  // A suggestion should be one word that can be typed.
  const advice = didYouMean(
    name,
    types.map((row) => (row.name.includes(' ') ? row.fullName : row.name)),
  );
  throw new InputError(
    `no ${area ? `object of the area “${area}”` : 'live object'} has the type ${name}. ${advice ?? `"stillframe heap${area ? ` --area ${area}` : ''}" lists the types.`}`,
  );
}

/** The objects of the one band that `--band` names, by its id or its name. */
export function findBandObjects(trace: TraceQueries, name: string): CensusRow {
  if (!trace.info().hasTimeline)
    throw new InputError('it has no bands. Attach a log of its run with --eventlog FILE.');
  if (!trace.timeline().heapProfile?.matches)
    throw new InputError(
      'its log has no bands that lead to objects. Run the program with +RTS -l -hi or -hT, and attach that run’s log.',
    );
  const bands = trace.bands({ sort: 'peak', offset: 0, limit: ALL }).rows;
  const named = bands.filter((band) => [band.id, band.name, band.fullName].includes(name));
  if (named.length === 0) {
    const advice = didYouMean(
      name,
      bands.map((band) => band.name),
    );
    throw new InputError(`no band is called ${name}. ${advice ?? '"stillframe timeline" lists the bands.'}`);
  }
  const rows = trace.bandObjects(named.map(({ band }) => band));
  const subjects = rows.map((row) => row?.subject);
  const alive = named.filter((_, at) => subjects[at] && subjects.indexOf(subjects[at]) === at);
  if (alive.length > 1) {
    const ids = alive.map(({ id, location }) => (location ? `${id} (${formatLocation(location)})` : id));
    throw new InputError(`several bands are called ${name}. Use ${ids.join(' or ')}.`);
  }
  const row = rows.find((found) => found !== null);
  if (!row) throw new InputError(`no object of the band ${name} is alive in the snapshot.`);
  return row;
}

export function findObject(trace: TraceQueries, id: string): number {
  const object = trace.findObject(id);
  if (object !== null) return object;
  throw new InputError(`no live object has the id ${id}. "stillframe objects" lists ids.`);
}

/** A thread goes by its id, its label, or a part of that. An object's id comes first. */
export function findObjectOrThread(trace: TraceQueries, text: string): number {
  const object = trace.findObject(text);
  if (object !== null) return object;
  const matches = trace
    .threads({ text, offset: 0, limit: ALL })
    .rows.map(({ thread }) => trace.thread(thread));
  const inHeap = matches.filter((thread) => thread.object !== null);
  const exact = inHeap.filter(({ id, label }) => id === text || label === text);
  const found = exact.length > 0 ? exact : inHeap;
  if (found.length === 1 && found[0].object !== null) return found[0].object;
  if (found.length > 1) {
    const ids = found.slice(0, MAX_IDS).map(({ id }) => id);
    throw new InputError(
      `${plural(found.length, 'thread')} match ${text}. Use an id, such as ${ids.join(' or ')}.`,
    );
  }
  throw new InputError(
    matches.length > 0
      ? `the thread ${text} is no object of the heap. "stillframe stacks --variables" shows its values.`
      : `no live object has the id ${text}, and no thread that id or label. "stillframe objects" and "stillframe stacks" list them.`,
  );
}

/** No type's name starts with a digit, and every address does. */
export function findTypeOrObject(trace: TraceQueries, text: string): HeapSubject {
  const object = /^\d/.test(text) ? findObject(trace, text) : trace.findObject(text);
  return object === null ? findType(trace, text).subject : { kind: 'object', object };
}

export function objectOf(trace: TraceQueries, object: number): HeapObject {
  return trace.objects({ subject: { kind: 'object', object }, offset: 0, limit: 1 }).rows[0];
}
