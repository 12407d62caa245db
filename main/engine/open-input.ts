import { dirname } from 'node:path';
import type { OpenRequest, ReportProgress } from '../../shared/input/ingest.ts';
import { InputError } from '../../shared/input/problems.ts';
import type { Input, Open } from '../formats/format.ts';
import { formatOf } from '../formats/formats.ts';
import { fingerprint } from '../io/fingerprint.ts';
import type { Snapshot } from '../models/snapshot.ts';
import { libraryPath } from '../store/library.ts';
import { cachedOnDisk } from '../store/json-files.ts';
import { ModuleFile } from '../store/module-file.ts';
import { STORED_FORM } from '../store/schema.ts';
import { dumpIn } from './archived-input.ts';
import { aboutLog, withLog } from './attached-log.ts';
import {
  CHANGED,
  hashOf,
  identifyFiles,
  type RequestFiles,
  openContent,
  unpackInput,
} from './request-files.ts';
import { type Identified, identify } from './notes/identity.ts';
import { type OnPacked, withPackedExecutables } from './packed-executables.ts';
import type { SourceMaps } from './source/maps/source-maps.ts';

/** Raise this when an importer or an analysis gives other results, so that stored ones are redone. */
const ANALYSIS_VERSION = 23;
const MAPS_MARK = '-maps-';
const LOG_MARK = '-with-';

export interface OpenInput {
  /** What opens it again. It names the executable if that was found compressed. */
  request: OpenRequest;
  /** Changes whenever the file does. */
  key: string;
  /** Where its analysis belongs: that depends on the input, its other files and this version of Stillframe. */
  tracePath: string;
  format: string;
  takesSourceMaps: boolean;
  snapshot: Snapshot;
  /** What its notes go by. */
  identify(): Identified;
  /** Throws an InputError if what has been read since it was opened may be of two versions of the file. */
  checkUnchanged(): void;
  close(): void;
}

/** A format, with its code loaded. */
export interface Importer {
  id: string;
  open: Open;
  sourceMaps?: SourceMaps;
}

/** Adds the files that it writes to `made`. */
const cacheFor =
  ({ lite }: OpenRequest, key: string, made: string[] = []): Input['cachedOnDisk'] =>
  (name, create) => {
    if (lite) return create();
    const path = libraryPath(key, `${name}-${ANALYSIS_VERSION}.json`);
    return cachedOnDisk(path, () => {
      made.push(path);
      return create();
    });
  };

/** Without any log. What is compressed must have been unpacked. */
export function openAlone(
  request: OpenRequest,
  format: Importer,
  [dump, exe]: RequestFiles,
  onPackedExecutables?: OnPacked,
): OpenInput {
  const { key } = dump;
  const file = openContent(dump);
  try {
    const snapshot = format.open({
      request,
      onPackedExecutables,
      file,
      exe: exe?.plainPath,
      cachedOnDisk: cacheFor(request, key),
      findOriginals: format.sourceMaps?.findOriginals,
      keptForBuild: (build, path) => new ModuleFile(hashOf(ANALYSIS_VERSION, build), path),
    });
    // The analysis records its request, which stops working once that file is moved or unpacked in place.
    const givenExe = exe?.path ?? null;
    const maps = format.sourceMaps?.dependencies ?? [];
    return {
      request,
      key,
      tracePath: libraryPath(
        key,
        `${hashOf(ANALYSIS_VERSION, STORED_FORM, snapshot.dependencies, givenExe)}${maps.length > 0 ? MAPS_MARK + hashOf(maps) : ''}.sqlite`,
      ),
      format: format.id,
      takesSourceMaps: format.sourceMaps !== undefined,
      snapshot,
      identify: () =>
        identify(dump, file, file.path === dump.path ? dump.fingerprint : fingerprint(file), snapshot),
      checkUnchanged() {
        const change = file.change();
        // The log of a running program grows, and that leaves what was there as it was.
        if (change === 'none' || (change === 'grown' && fingerprint(file) === dump.fingerprint)) return;
        throw new InputError(CHANGED);
      },
      close() {
        snapshot.close();
        file.close();
      },
    };
  } catch (error) {
    file.close();
    throw error;
  }
}

async function recogniseAndOpen(
  request: OpenRequest,
  made: string[],
  looks = identifyFiles(request),
  onPacked?: OnPacked,
): Promise<OpenInput> {
  const file = openContent(looks[0]);
  try {
    const format = formatOf(file);
    const sourceMaps = format.takesSourceMaps
      ? await (
          await import('./source/maps/source-maps.ts')
        ).openSourceMaps(request, file, cacheFor(request, looks[0].key, made))
      : undefined;
    return openAlone(request, { id: format.id, open: await format.load(), sourceMaps }, looks, onPacked);
  } finally {
    file.close();
  }
}

async function openInput(
  request: OpenRequest,
  made: string[],
  looks?: RequestFiles,
  onPacked?: OnPacked,
): Promise<OpenInput> {
  const input = await recogniseAndOpen(request, made, looks, onPacked);
  const { eventlog } = request;
  if (eventlog === undefined) return input;
  let log: OpenInput | undefined;
  const close = (): void => [log, input].forEach((opened) => opened?.close());
  try {
    log = await recogniseAndOpen({ file: eventlog }, made);
    return {
      ...input,
      tracePath: `${barePath(input.tracePath)}${LOG_MARK}${hashOf(log.tracePath)}.sqlite`,
      snapshot: withLog(input.snapshot, log.snapshot, eventlog),
      checkUnchanged() {
        input.checkUnchanged();
        try {
          log?.checkUnchanged();
        } catch (error) {
          throw aboutLog(eventlog, error);
        }
      },
      close,
    };
  } catch (error) {
    close();
    throw aboutLog(eventlog, error);
  }
}

/** Adds the copies that it makes in the library to `made`. */
export async function unpackAndOpen(
  given: OpenRequest,
  made: string[],
  onProgress: ReportProgress,
): Promise<OpenInput> {
  const file = await dumpIn(given.file, made, onProgress);
  // The executable may lie beside the archive.
  const debugDirs = [...(given.debugDirs ?? []), dirname(given.file)];
  const request = file === given.file ? { ...given } : { ...given, file, debugDirs };
  const { eventlog } = given;
  if (eventlog !== undefined)
    request.eventlog = await dumpIn(eventlog, made, onProgress).catch((error: unknown) => {
      throw aboutLog(eventlog, error);
    });
  return await withPackedExecutables(request, async (tried, onPacked) => {
    const looks = await unpackInput(tried, made, onProgress);
    // Making a copy takes long enough for a file to change.
    return await openInput(tried, made, made.length === 0 ? looks : undefined, onPacked);
  });
}

/** What is the same in the paths of a snapshot's analyses, whichever log is attached and whichever source maps are found. */
export function barePath(tracePath: string): string {
  return tracePath.replace(new RegExp(`((${LOG_MARK}|${MAPS_MARK})\\w+)?\\.sqlite$`), '');
}
