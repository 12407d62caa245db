// Applies the source maps that were found to the functions of an input.
import { dirname, resolve } from 'node:path';
import { baseName, formatBytes } from '../../../../shared/text/format.ts';
import { locationIn, movedTo } from '../../../formats/common/profile/script-locations.ts';
import { memoize } from '../../../models/memoize.ts';
import type { OriginalFunction } from '../../../models/source-maps.ts';
import { isReadableSource } from '../access.ts';
import { readSource } from '../candidates.ts';
import { commonSuffix, segmentsOf, suffixesUnder } from '../paths.ts';
import type { Start } from './build-check.ts';
import { isInPackage, type MapFile } from './map-files.ts';
import { hasMinifiedName, looksMinified } from './minified.ts';
import { outerNames } from './outer-names.ts';
import { wholeLines, type Written, writtenFunctions } from './script-functions.ts';
import { MAX_MAP_BYTES, SourceMap } from './source-map.ts';

/** Each has to be read before it is known not to fit. */
const MAX_TRIED = 8;

export type Outcome = { functions: (OriginalFunction | null)[] } | { warning: string } | null;

export class MapLibrary {
  /** By the file that locations name. */
  readonly embedded = new Map<string, string>();
  readonly #files: MapFile[];
  readonly #byName: Map<string, MapFile[]>;
  readonly #folders: string[];
  readonly #read = memoize(Infinity, (file: MapFile) => SourceMap.read(file));

  constructor(files: MapFile[], folders: string[]) {
    this.#files = files;
    this.#byName = Map.groupBy(files, ({ script }) => baseName(script));
    this.#folders = folders;
  }

  /** The places of the sources that the maps do not embed, whether or not a file is there. */
  placesOnDisk(): string[] {
    const maps = this.#files.flatMap((file) => (isInPackage(file.script) ? [] : (this.#read(file) ?? [])));
    return maps.flatMap((map) => map.sources.flatMap((_, source) => this.#placesOf(map, source)));
  }

  /** Null without a map for it. `others` are the input's scripts of the same name. `starts` are in order. */
  apply(script: string, others: string[], starts: Start[]): Outcome {
    let warning: string | undefined;
    for (const file of this.#candidates(script, others)) {
      const map = this.#read(file);
      const written = map && writtenFunctions(map, starts, (source) => this.#textOnDisk(map, source));
      if (written) return { functions: this.#originals(map, script, starts, written) };
      const which =
        file.path === file.script ? `The source map in ${file.path}` : `The source map ${file.path}`;
      warning ??= map
        ? `${which} is not of the build of ${baseName(script)} that ran, so it was not applied. Add that build’s folder as a source folder (--source).`
        : `${which} is damaged or larger than ${formatBytes(MAX_MAP_BYTES)}, so it was not applied.`;
    }
    return warning === undefined ? null : { warning };
  }

  /** Those whose paths fit best come first. One that fits another script better is that one's. */
  #candidates(script: string, others: string[]): MapFile[] {
    const fit = (file: MapFile, recorded = script): number =>
      commonSuffix(segmentsOf(recorded), segmentsOf(file.script));
    const inPackage = segmentsOf(script).toReversed().indexOf('node_modules');
    return (this.#byName.get(baseName(script)) ?? [])
      .filter((file) => isInPackage(file.script) === inPackage >= 0 && fit(file) > inPackage)
      .sort((one, other) => fit(other) - fit(one))
      .slice(0, MAX_TRIED)
      .filter((file) => others.every((other) => fit(file, other) <= fit(file)));
  }

  #placesOf(map: SourceMap, source: number): string[] {
    if (map.contentOf(source) !== null || isInPackage(map.file.script)) return [];
    const path = map.sources[source];
    // The name alone is not enough.
    const under = this.#folders.flatMap((folder) => suffixesUnder(folder, path).slice(0, -1));
    const beside = resolve(dirname(map.file.path), path);
    // Windows would look for any other path on the network.
    return /^[\\/]{2}/.test(path) ? under : [beside, ...under];
  }

  #textOnDisk(map: SourceMap, source: number): string | null {
    const path = this.#placesOf(map, source).find((place) => isReadableSource(place, this.#folders));
    return path === undefined ? null : readSource(path, this.#folders);
  }

  /** Two builds, or the parts of one component, can give one name to different texts. */
  #fileFor(map: SourceMap, script: string, source: number): string {
    const path = map.recordedPath(source, script);
    const recorded = locationIn(path, 1, 1).location?.file ?? path;
    const text = map.contentOf(source);
    if (text === null) return recorded;
    let file = recorded;
    for (let copy = 2; (this.embedded.get(file) ?? text) !== text; copy++)
      file = recorded.replace(/[^\\/]*$/, (name) => `(${copy})/${name}`);
    this.embedded.set(file, text);
    return file;
  }

  #originals(
    map: SourceMap,
    script: string,
    starts: Start[],
    all: (Written | null)[],
  ): (OriginalFunction | null)[] {
    const fileOf = memoize(Infinity, (source: number) =>
      locationIn(this.#fileFor(map, script, source), 1, 1),
    );
    const wholeLine = wholeLines(map);
    const isMinified =
      all.some(
        (written, at) => hasMinifiedName(starts[at]) && written?.name && written.name !== starts[at].name,
      ) || looksMinified(starts);
    return all.map((written, at) => {
      const { module = null, location = null } = written ? fileOf(written.source) : {};
      if (!written || !location) return null;
      const { source, name, line, column, extent } = written;
      return {
        name,
        module,
        location: movedTo(location, line + 1, column + 1),
        isMinified,
        outerNames: () => (extent ? outerNames(map, starts[at], extent) : new Map()),
        lineOf(scriptLine) {
          const found = wholeLine(scriptLine - 1);
          const isOwn =
            found?.source === source && found.line >= line && found.line <= (extent?.lastLine ?? Infinity);
          return isOwn ? found.line + 1 : null;
        },
      };
    });
  }
}
