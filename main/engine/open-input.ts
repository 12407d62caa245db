import { createHash } from 'node:crypto';
import { existsSync, renameSync, rmSync } from 'node:fs';
import type { OpenRequest, ReportProgress } from '../../shared/ingest.ts';
import { InputError } from '../../shared/problems.ts';
import { compressionOf, unpack } from '../formats/compression/unpack.ts';
import { formatOf } from '../formats/formats.ts';
import { fingerprint } from '../io/fingerprint.ts';
import { InputFile, readHead } from '../io/input-file.ts';
import type { Snapshot } from '../models/snapshot.ts';
import { libraryPath, partialPath } from '../store/library.ts';

const MAGIC_BYTES = 16;

export interface OpenInput {
  /** Changes whenever the file does. */
  key: string;
  format: string;
  snapshot: Snapshot;
  fingerprint(): string;
  close(): void;
  /** Removes the unpacked copies that opening it made. */
  discardCopies(): void;
}

export function hashOf(...parts: unknown[]): string {
  return createHash('sha256').update(JSON.stringify(parts)).digest('hex').slice(0, 20);
}

/** A fingerprint only samples a large file, so the date and place count too. */
const keyOf = (file: InputFile): string => hashOf(fingerprint(file), file.path, file.modifiedMs);

/** The path of the file's plain content. A compressed file is unpacked into the library once. */
async function plainPath(
  file: InputFile,
  copy: () => string,
  made: string[],
  onProgress: ReportProgress,
): Promise<string> {
  const compression = compressionOf(readHead(file, MAGIC_BYTES));
  if (!compression) return file.path;
  const path = copy();
  if (existsSync(path)) return path;
  const partial = partialPath(path);
  try {
    await unpack(compression, file.path, partial, onProgress);
    renameSync(partial, path);
    made.push(path);
    return path;
  } finally {
    rmSync(partial, { force: true });
  }
}

async function plainExecutable(
  exe: string,
  inputKey: string,
  made: string[],
  onProgress: ReportProgress,
): Promise<string> {
  let file: InputFile | undefined;
  try {
    const opened = (file = new InputFile(exe));
    return await plainPath(
      opened,
      () => libraryPath(inputKey, `${keyOf(opened)}.unpacked`),
      made,
      onProgress,
    );
  } catch (error) {
    if (!(error instanceof InputError)) throw error;
    throw new InputError(`${exe} cannot be the executable: ${error.message}`, 'locate-executable');
  } finally {
    file?.close();
  }
}

export async function openInput(request: OpenRequest, onProgress: ReportProgress): Promise<OpenInput> {
  const given = new InputFile(request.file);
  const resources: { close(): void }[] = [given];
  const made: string[] = [];
  const close = (): void => resources.splice(0).forEach((resource) => resource.close());
  const discardCopies = (): void => made.forEach((path) => rmSync(path, { force: true }));
  try {
    const key = keyOf(given);
    const file = new InputFile(await plainPath(given, () => libraryPath(key, 'unpacked'), made, onProgress));
    resources.push(file);
    const format = formatOf(file);
    const exe = request.exe && (await plainExecutable(request.exe, key, made, onProgress));
    const snapshot = format.open({ request, file, exe });
    resources.push(snapshot);
    return { key, format: format.id, snapshot, fingerprint: () => fingerprint(file), close, discardCopies };
  } catch (error) {
    close();
    discardCopies();
    throw error;
  }
}
