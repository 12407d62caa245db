// The files of a request as the user gave them, and their plain content.
import { createHash } from 'node:crypto';
import { existsSync, statSync } from 'node:fs';
import { setImmediate as nextTurn } from 'node:timers/promises';
import type { OpenRequest, ReportProgress } from '../../shared/input/ingest.ts';
import { InputError } from '../../shared/input/problems.ts';
import { SparseFile } from '../formats/common/compression/sparse-file.ts';
import { compressionOf, MAGIC_BYTES, unpack } from '../formats/common/compression/unpack.ts';
import { asUtf8, markedEncoding } from '../io/encoding.ts';
import { fingerprint } from '../io/fingerprint.ts';
import { InputFile, readHead } from '../io/input-file.ts';
import { libraryPath } from '../store/library.ts';
import { aboutLog } from './attached-log.ts';
import { heldKey } from './held-input.ts';
import { copyOnce } from './plain-copy.ts';
import { requireDisk } from './room.ts';

export const CHANGED = 'it has changed since it was opened. Open it again once nothing is writing to it.';

/** A file as the user gave it, and where its plain content is or will be. */
export interface RequestFile {
  path: string;
  key: string;
  fingerprint: string;
  compression: ReturnType<typeof compressionOf>;
  plainPath: string;
}

export function hashOf(...parts: unknown[]): string {
  return createHash('sha256').update(JSON.stringify(parts)).digest('hex').slice(0, 20);
}

export function identifyFile(path: string, owner?: RequestFile): RequestFile {
  const file = new InputFile(path);
  try {
    // A fingerprint only samples a large file, so the date and place count too.
    const print = fingerprint(file);
    const key = heldKey(path) ?? hashOf(print, path, file.modifiedMs);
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

export function aboutExecutable(exe: string, error: unknown): unknown {
  return error instanceof InputError
    ? new InputError(`${exe} cannot be the executable: ${error.message}`, 'locate-executable')
    : error;
}

export type RequestFiles = [dump: RequestFile, exe?: RequestFile];

export function identifyFiles({ file, exe }: OpenRequest): RequestFiles {
  const dump = identifyFile(file);
  try {
    return exe ? [dump, identifyFile(exe, dump)] : [dump];
  } catch (error) {
    throw aboutExecutable(exe ?? '', error);
  }
}

const utf8Path = ({ key }: RequestFile): string => libraryPath(key, 'utf8.unpacked');

/** Gives text with a byte order mark a copy in plain UTF-8, so that no format meets another encoding. */
async function copyAsUtf8(given: RequestFile, made: string[]): Promise<void> {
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

export function openContent(given: RequestFile): InputFile {
  const file = given.compression ? openCopy(given.plainPath) : new InputFile(given.path);
  if (!markedEncoding(file)) return file;
  file.close();
  return openCopy(utf8Path(given));
}

export async function unpackOnce(
  { path, compression, plainPath }: RequestFile,
  made: string[],
  onProgress: ReportProgress,
): Promise<void> {
  if (!compression) return;
  await copyOnce(plainPath, made, (partial) => {
    // Zeros take no room in the copy, but they take next to none of a compressed file either.
    requireDisk(statSync(path).size / 2);
    return unpack(compression, path, partial, onProgress);
  });
}

/** Unpacks what is compressed or encoded into the library, once. Adds the copies that it makes to `made`. */
export async function unpackInput(
  request: OpenRequest,
  made: string[],
  onProgress: ReportProgress,
): Promise<RequestFiles> {
  const all = identifyFiles(request);
  for (const given of all.filter((file) => file !== undefined)) {
    try {
      await unpackOnce(given, made, onProgress);
    } catch (error) {
      throw given.path === request.file ? error : aboutExecutable(given.path, error);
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
