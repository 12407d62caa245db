// Follows the functions of one script through its map, to where they are written.
import { memoize } from '../../../models/memoize.ts';
import { endsInMisses, fitsByScript, isWritten, type Start } from './build-check.ts';
import { type Definition, type Place, placesAt } from './definitions.ts';
import type { Extent } from './outer-names.ts';
import type { Mapping, SourceMap } from './source-map.ts';
import { TextLines } from './text-lines.ts';

/** In a source of the map. Lines and columns count from 0. */
export interface Written {
  source: number;
  name: string | null;
  line: number;
  column: number;
  /** Null without its source. */
  extent: Extent | null;
}

interface Lead {
  start: Start;
  mapping: Mapping;
  /** Its own start has no mapping, so this is one from its body. */
  isInBody: boolean;
  place: Place;
  lines?: TextLines;
}

/** A mapping covers all up to the next, so one that is further than `async function* ` is of other code. */
const MAX_KEYWORDS_LENGTH = 20;
/** Some maps have one mapping for each line, which is enough where lines are short. */
const SHORT_LINE = 200;

/** As V8 calls it, where it does. */
const INITIALISER = '<instance_members_initializer>';

function leadOf(map: SourceMap, start: Start): Lead | null {
  const { name, line, column } = start;
  const place: Place = { kind: 'unknown' };
  const mapping = map.mappingOf(line, map.segmentAt(line, column));
  if (mapping && (column < SHORT_LINE || column - mapping.scriptColumn <= name.length + MAX_KEYWORDS_LENGTH))
    return { start, mapping, isInBody: false, place };
  const inner = column < SHORT_LINE && (map.mappingOf(line + 1, 0) ?? map.mappingOf(line + 2, 0));
  return inner ? { start, mapping: inner, isInBody: true, place } : null;
}

/** Sets the place of leads that are all in one source. */
function placeLeads(leads: Lead[], file: string, text: string): void {
  const lines = new TextLines(text);
  const offsetOf = ({ mapping }: Lead): number | null => lines.offsetOf(mapping.line, mapping.column);
  const offsets = [...new Set(leads.flatMap((lead) => offsetOf(lead) ?? []))].sort((a, b) => a - b);
  const places = new Map(placesAt(text, file, offsets).map((place, at) => [offsets[at], place]));
  for (const lead of leads) {
    const offset = offsetOf(lead);
    lead.lines = lines;
    // Bundlers map the function that wraps a module to the start of its file.
    const isWrapper = offset === 0 && lead.start.name === '' && lead.start.column > lead.mapping.scriptColumn;
    if (!isWrapper) lead.place = places.get(offset ?? -1) ?? { kind: 'code' };
  }
}

/** A mapping starts at a function's parameters, at its name, or at a keyword no shorter than `function`. */
function isAligned({ name, column }: Start, { scriptColumn }: Mapping): boolean {
  const gap = column - scriptColumn;
  return (
    gap === 0 ||
    gap >= 'function'.length ||
    [name, name.split(/[ .]/).at(-1)].some((word) => word?.length === gap)
  );
}

/** For each lead that can tell: whether a function starts where it leads. */
const verdictsOf = (leads: Lead[], isExact = false): boolean[] =>
  leads.flatMap(({ start, mapping, isInBody, place: { kind } }) =>
    isWritten(start) && !isInBody && (kind === 'head' || (kind === 'code' && mapping.column > 0))
      ? kind === 'head' && (!isExact || isAligned(start, mapping))
      : [],
  );

function definedAt(
  { mapping: { source } }: Lead,
  lines: TextLines,
  { name, start, end }: Definition,
): Written {
  const [line, column] = lines.placeOf(start);
  const [lastLine, lastColumn] = lines.placeOf(end - 1);
  return {
    source,
    name,
    line,
    column,
    extent: { source, text: lines.text.slice(start, end), firstLine: line, lastLine, lastColumn },
  };
}

/** Without its source, a function has a name only if the map has one for the word before its parameters. */
function nameInMap(map: SourceMap, { name, line, column }: Start): string | null {
  const wordAt = column - name.length;
  const mapping = name === '' ? null : map.mappingOf(line, map.segmentAt(line, wordAt));
  return mapping?.scriptColumn === wordAt ? mapping.name : null;
}

function writtenOf(map: SourceMap, lead: Lead, isProven: boolean): Written | null {
  const { start, mapping, isInBody, place, lines } = lead;
  if (lines && isWritten(start) && 'definition' in place && (!isInBody || place.kind === 'resumable'))
    return definedAt(lead, lines, place.definition);
  if (isInBody || (place.kind === 'code' && !isProven)) return null;
  const { source, line, column } = mapping;
  const setsFields = place.kind === 'field' && isWritten(start) && start.column === mapping.scriptColumn;
  return { source, name: setsFields ? INITIALISER : nameInMap(map, start), line, column, extent: null };
}

/**
 * By start, which are in order. Null if the map is of another build. `textOnDisk` gives a source that the map
 * does not embed.
 */
export function writtenFunctions(
  map: SourceMap,
  starts: Start[],
  textOnDisk: (source: number) => string | null,
): (Written | null)[] | null {
  const fits = fitsByScript(map, starts);
  if (fits === false) return null;
  const leads = starts.map((start) => (start.line + start.column > 0 ? leadOf(map, start) : null));
  const found = leads.filter((lead) => lead !== null);
  const hasScript = map.script() !== null;
  for (const [source, own] of Map.groupBy(found, ({ mapping }) => mapping.source)) {
    const embedded = map.contentOf(source);
    const text = embedded?.replace(/^\ufeff/, '') ?? textOnDisk(source);
    if (text === null) continue;
    placeLeads(own, map.sources[source].replace(/\?.*/s, ''), text);
    // The file has been edited since the build, so its names would be those of other functions.
    if (embedded === null && hasScript && verdictsOf(own).includes(false))
      for (const lead of own) lead.place = { kind: 'unknown' };
  }
  if (!fits && endsInMisses(verdictsOf(found, !hasScript), hasScript ? 2 / 3 : 1 / 3)) return null;
  const topLevel = { source: 0, name: null, line: 0, column: 0, extent: null };
  return leads.map((lead, at) => {
    if (lead) return writtenOf(map, lead, fits === true);
    const { line, column } = starts[at];
    return line + column === 0 && map.sources.length === 1 && starts.some(isWritten) ? topLevel : null;
  });
}

/** Gives the one line of a source that all of a script's line came from, if there is one. */
export function wholeLines(map: SourceMap): (line: number) => Mapping | null {
  return memoize(Infinity, (line: number) => {
    const first = map.mappingOf(line, 0);
    const isAlike = (segment: readonly number[]): boolean =>
      segment.length === 1 || (segment[1] === first?.source && segment[2] === first.line);
    return first && map.segments()[line].every(isAlike) ? first : null;
  });
}
