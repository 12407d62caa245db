import { createHash } from 'node:crypto';
import { existsSync, statSync } from 'node:fs';
import { setImmediate as nextTurn } from 'node:timers/promises';
import type { OpenRequest, ReportProgress } from '../../shared/ingest.ts';
import { InputError } from '../../shared/problems.ts';
import { compressionOf, unpack } from '../formats/compression/unpack.ts';
import { SparseFile } from '../formats/compression/sparse-file.ts';
import { formatOf } from '../formats/formats.ts';
import { asUtf8, markedEncoding } from '../io/encoding.ts';
import { fingerprint } from '../io/fingerprint.ts';
import { InputFile, readHead } from '../io/input-file.ts';
import type { Snapshot } from '../models/snapshot.ts';
import { libraryPath } from '../store/library.ts';
import { remembered } from '../store/remembered.ts';
import { TABLES } from '../store/schema.ts';
import { PackedExecutables } from '../target/locate-modules.ts';
import { aboutLog, withLog } from './attached-log.ts';
import { distinctFingerprint } from './notes/look-alikes.ts';
import { copyOnce } from './plain-copy.ts';
import { requireDisk } from './room.ts';

/** Raise this when an importer or an analysis gives other results, so that stored ones are redone. */
const ANALYSIS_VERSION = 4;
const LOG_MARK = '-with-';
const MAGIC_BYTES = 16;
const CHANGED = 'it has changed since it was opened. Open it again once nothing is writing to it.';

export interface OpenInput {
  /** What opens it again. It names the executable if that was found compressed. */
  request: OpenRequest;
  /** Changes whenever the file does. */
  key: string;
  /** Where its analysis belongs: that depends on the input, its other files and this version of Stillframe. */
  tracePath: string;
  format: string;
  snapshot: Snapshot;
  /** What its notes go by. */
  fingerprint(onProgress: ReportProgress): string;
  /** Throws an InputError if what has been read since it was opened may be of two versions of the file. */
  checkUnchanged(): void;
  close(): void;
}

/** A file as the user gave it, and where its plain content is or will be. */
interface Given {
  path: string;
  key: string;
  fingerprint: string;
  compression: ReturnType<typeof compressionOf>;
  plainPath: string;
}

function hashOf(...parts: unknown[]): string {
  return createHash('sha256').update(JSON.stringify(parts)).digest('hex').slice(0, 20);
}

function look(path: string, owner?: Given): Given {
  const file = new InputFile(path);
  try {
    // A fingerprint only samples a large file, so the date and place count too.
    const print = fingerprint(file);
    const key = hashOf(print, path, file.modifiedMs);
    const compression = compressionOf(readHead(file, MAGIC_BYTES));
    return {
      path,
      key,
      fingerprint: print,
      compression,
      plainPath: compression ? libraryPath(owner?.key ?? key, `${key}.unpacked`) : path,
    };
  } finally {
    file.close();
  }
}

function aboutExecutable(exe: string, error: unknown): unknown {
  return error instanceof InputError
    ? new InputError(`${exe} cannot be the executable: ${error.message}`, 'locate-executable')
    : error;
}

type Looks = [dump: Given, exe?: Given];

function lookAtAll({ file, exe }: OpenRequest): Looks {
  const dump = look(file);
  try {
    return exe ? [dump, look(exe, dump)] : [dump];
  } catch (error) {
    throw aboutExecutable(exe ?? '', error);
  }
}

const utf8Path = ({ key }: Given): string => libraryPath(key, 'utf8.unpacked');

/** Gives text with a byte order mark a copy in plain UTF-8, so that no format meets another encoding. */
async function copyAsUtf8(given: Given, made: string[]): Promise<void> {
  const file = new InputFile(given.plainPath);
  try {
    const encoding = markedEncoding(file);
    if (!encoding) return;
    await copyOnce(utf8Path(given), made, async (partial) => {
      const copy = new SparseFile(partial);
      try {
        for (const bytes of asUtf8(file, encoding)) {
          copy.append(bytes);
          // Lets Ctrl-C be heard.
          await nextTurn();
        }
      } finally {
        copy.close();
      }
    });
  } finally {
    file.close();
  }
}

/** A copy is named by its input's key, so that of a file that has changed is not there. */
function openCopy(path: string): InputFile {
  if (!existsSync(path)) throw new InputError(CHANGED);
  return new InputFile(path);
}

function openContent(given: Given): InputFile {
  const file = given.compression ? openCopy(given.plainPath) : new InputFile(given.path);
  if (!markedEncoding(file)) return file;
  file.close();
  return openCopy(utf8Path(given));
}

/** Unpacks what is compressed or encoded into the library, once. Adds the copies that it makes to `made`. */
async function unpackInput(request: OpenRequest, made: string[], onProgress: ReportProgress): Promise<Looks> {
  const all = lookAtAll(request);
  for (const { path, compression, plainPath } of all.filter((given) => given !== undefined)) {
    if (!compression) continue;
    try {
      await copyOnce(plainPath, made, (partial) => {
        // Zeros take no room in the copy, but they take next to none of a compressed file either.
        requireDisk(statSync(path).size / 2);
        return unpack(compression, path, partial, onProgress);
      });
    } catch (error) {
      throw path === request.file ? error : aboutExecutable(path, error);
    }
  }
  await copyAsUtf8(all[0], made);
  const { eventlog } = request;
  if (eventlog === undefined) return all;
  await unpackInput({ file: eventlog }, made, onProgress).catch((error: unknown) => {
    throw aboutLog(eventlog, error);
  });
  return all;
}

function openAlone(request: OpenRequest, canUnpack = false, [dump, exe] = lookAtAll(request)): OpenInput {
  const { key } = dump;
  const file = openContent(dump);
  try {
    const format = formatOf(file);
    const snapshot = format.open({
      request: { ...request, canUnpack },
      file,
      exe: exe?.plainPath,
      remembered: (name, create) =>
        request.lite ? create() : remembered(libraryPath(key, `${name}-${ANALYSIS_VERSION}.json`), create),
    });
    // The analysis records its request, which stops working once that file is unpacked in place.
    const packedExe = exe?.compression ? exe.path : null;
    return {
      request,
      key,
      tracePath: libraryPath(
        key,
        `${hashOf(ANALYSIS_VERSION, TABLES, snapshot.dependencies, packedExe)}.sqlite`,
      ),
      format: format.id,
      snapshot,
      fingerprint: (onProgress) =>
        distinctFingerprint(
          file,
          file.path === dump.path ? dump.fingerprint : fingerprint(file),
          key,
          onProgress,
        ),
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

/** What is compressed must have been unpacked, as `unpackAndOpen` does. */
export function openInput(request: OpenRequest, canUnpack = false, looks?: Looks): OpenInput {
  const input = openAlone(request, canUnpack, looks);
  const { eventlog } = request;
  if (eventlog === undefined) return input;
  let log: OpenInput | undefined;
  const close = (): void => [log, input].forEach((opened) => opened?.close());
  try {
    log = openAlone({ file: eventlog });
    return {
      ...input,
      tracePath: `${withoutLog(input.tracePath)}${LOG_MARK}${hashOf(log.tracePath)}.sqlite`,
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

const isAboutExecutable = (error: unknown): error is InputError =>
  error instanceof InputError && error.remedy === 'locate-executable';

/** Adds the copies that it makes in the library to `made`. */
export async function unpackAndOpen(
  request: OpenRequest,
  made: string[],
  onProgress: ReportProgress,
): Promise<OpenInput> {
  const looks = await unpackInput(request, made, onProgress);
  let candidates: string[];
  try {
    // Making a copy takes long enough for a file to change.
    return openInput(request, true, made.length === 0 ? looks : undefined);
  } catch (error) {
    if (!(error instanceof PackedExecutables)) throw error;
    candidates = error.paths;
  }
  let refusal: InputError | undefined;
  for (const exe of candidates) {
    try {
      return await unpackAndOpen({ ...request, exe }, made, onProgress);
    } catch (error) {
      if (!isAboutExecutable(error)) throw error;
      refusal ??= error;
    }
  }
  // Native stacks make do without one.
  try {
    return openInput(request);
  } catch (error) {
    throw isAboutExecutable(error) ? (refusal ?? error) : error;
  }
}

/** What is the same in the paths of a snapshot's analyses, whichever log is attached. */
export function withoutLog(tracePath: string): string {
  return tracePath.replace(new RegExp(`(${LOG_MARK}\\w+)?\\.sqlite$`), '');
}
