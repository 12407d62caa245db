// The source maps of one input. An input without any pays for neither the decoder nor the parser.
import type { OpenRequest } from '../../../../shared/input/ingest.ts';
import { baseName, plural } from '../../../../shared/text/format.ts';
import { columnOf } from '../../../analysis/calls/counterparts.ts';
import type { Input } from '../../../formats/format.ts';
import { marksOf } from '../../../io/side-files.ts';
import type { ByteSource } from '../../../io/input-file.ts';
import type { FindOriginals, Originals, ScriptFunction } from '../../../models/source-maps.ts';
import { folderOfInput } from '../../held-input.ts';
import { hashOf } from '../../request-files.ts';
import { isReadableSource } from '../access.ts';
import type { Start } from './build-check.ts';
import { findMapFiles, isInPackage } from './map-files.ts';
import type { MapLibrary } from './map-library.ts';
import { looksMinified } from './minified.ts';
import { scriptNames } from './script-names.ts';

export interface SourceMaps {
  /** Identifies every file that `findOriginals` may read. */
  dependencies: string[];
  findOriginals: FindOriginals;
}

const MAX_WARNINGS = 3;

/** By script, in order. `at` is the index among `functions`. */
function startsOf(functions: ScriptFunction[]): Map<string, (Start & { at: number })[]> {
  const starts = functions.flatMap(({ name, location }, at) => {
    const column = columnOf({ location });
    return location && column
      ? { script: location.file, name, line: location.line - 1, column: column - 1, at }
      : [];
  });
  return Map.groupBy(
    starts.sort((a, b) => a.line - b.line || a.column - b.column),
    ({ script }) => script,
  );
}

function unmappedWarning([first, ...rest]: string[]): string {
  const others = rest.length > 0 ? ` and ${plural(rest.length, 'other script')} look` : ' looks';
  return `${baseName(first)}${others} minified, and no source map was found. Add the folder of the build as a source folder (--source).`;
}

function originalsOf(functions: ScriptFunction[], library: MapLibrary | null): Originals {
  const originals: Originals['functions'] = functions.map(() => null);
  const [refusals, unmapped]: string[][] = [[], []];
  const byScript = startsOf(functions);
  const own = [...byScript.keys()].filter((script) => !isInPackage(script));
  const namesakes = Map.groupBy(own, baseName);
  for (const [script, starts] of byScript) {
    const isOwn = !isInPackage(script);
    // A package's own files read well enough, and are what its users have.
    if (!isOwn && !looksMinified(starts)) continue;
    const outcome = library?.apply(script, (isOwn && namesakes.get(baseName(script))) || [], starts);
    if (!outcome) {
      if (isOwn && /\.[cm]?js$/.test(script) && looksMinified(starts)) unmapped.push(script);
    } else if ('warning' in outcome) refusals.push(outcome.warning);
    else starts.forEach(({ at }, index) => (originals[at] = outcome.functions[index]));
  }
  const more = refusals.length - MAX_WARNINGS;
  const messages = [
    ...refusals.slice(0, MAX_WARNINGS),
    ...(more > 0 ? [`${plural(more, 'more source map')} could not be applied either.`] : []),
    ...(unmapped.length > 0 ? [unmappedWarning(unmapped)] : []),
  ];
  const used = new Set(originals.map((original) => original?.location.file));
  return {
    functions: originals,
    sources: [...(library?.embedded ?? [])].flatMap(([file, text]) => (used.has(file) ? { file, text } : [])),
    warnings: messages.map((message) => ({ message })),
  };
}

export async function openSourceMaps(
  { file, sourceDirs = [] }: OpenRequest,
  content: ByteSource,
  cachedOnDisk: Input['cachedOnDisk'],
): Promise<SourceMaps> {
  const folders = [...sourceDirs, folderOfInput(file)];
  const files = findMapFiles(
    cachedOnDisk('scripts', () => scriptNames(content)),
    folders,
  );
  if (files.length === 0)
    return { dependencies: [], findOriginals: (functions) => originalsOf(functions, null) };
  const library = new (await import('./map-library.ts')).MapLibrary(files, folders);
  const marks = marksOf(
    files.flatMap(({ script, hasScript, path }) => (hasScript ? [script, path] : [path])),
  );
  const places = cachedOnDisk(`sources-${hashOf(marks, folders)}`, () => library.placesOnDisk());
  return {
    dependencies: [...marks, ...marksOf(places.filter((place) => isReadableSource(place, folders)))],
    findOriginals: (functions) => originalsOf(functions, library),
  };
}
