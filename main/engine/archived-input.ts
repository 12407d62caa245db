// The one dump in a zip or tar. All of the archive is unpacked, since a dump needs the files beside it.
import { renameSync, statSync, utimesSync } from 'node:fs';
import { basename, dirname, join } from 'node:path';
import type { ReportProgress } from '../../shared/input/ingest.ts';
import { InputError, unlessDamaged } from '../../shared/input/problems.ts';
import { plural } from '../../shared/text/format.ts';
import { isElf } from '../debuginfo/elf.ts';
import { type Archive, archiveOf } from '../formats/common/archive/kind.ts';
import { newAllowance } from '../formats/common/compression/sparse-file.ts';
import { compressionOf, MAGIC_BYTES } from '../formats/common/compression/unpack.ts';
import { formatOf, processFormatOf } from '../formats/formats.ts';
import { refusalOfFolder } from '../formats/unread.ts';
import { BufferSource } from '../io/byte-sources.ts';
import { asUtf8, markedEncoding } from '../io/encoding.ts';
import { fingerprint } from '../io/fingerprint.ts';
import { type ByteSource, readHead } from '../io/input-file.ts';
import { entriesOf, withFile } from '../io/side-files.ts';
import { readJsonFile, writeJsonFile } from '../store/json-files.ts';
import { libraryPath, partialPath, tryToRemove } from '../store/library.ts';
import { fileToOpen, isCapture } from './capture/folder.ts';
import { heldFolder } from './held-input.ts';
import { removeCopy, removingIfInterrupted } from './plain-copy.ts';
import { identifyFile, type RequestFile, unpackOnce } from './request-files.ts';
import { requireDisk } from './room.ts';

/** Zeros apart, a real dump packs to no less than this, and a bomb to far less. */
const MAX_RATIO = 500;
const ALWAYS_ALLOWED_BYTES = 250e6;
const MAX_LISTED = 10;

/** Which file of an archive is its dump. A power cut can spoil a copy, so its fingerprint is kept too. */
interface Seal {
  name: string;
  fingerprint: string;
}

const sealPath = (key: string): string => libraryPath(key, 'member.json');

function unpackedDump(key: string): string | null {
  const seal = readJsonFile<Seal>(sealPath(key));
  if (typeof seal?.name !== 'string') return null;
  const path = join(heldFolder(key, seal.name), seal.name);
  return unlessDamaged(() => withFile(path, fingerprint)) === seal.fingerprint ? path : null;
}

/** Null for a file that is no dump, such as a program. */
function formatIdOf(file: ByteSource): string | null {
  if (isElf(readHead(file, MAGIC_BYTES))) return processFormatOf(file)?.id ?? null;
  const encoding = markedEncoding(file);
  const plain = encoding ? new BufferSource(Buffer.concat([...asUtf8(file, encoding).take(1)])) : file;
  return unlessDamaged(() => formatOf(plain).id);
}

function listOf(names: string[]): string {
  const more = names.length > MAX_LISTED ? [`${names.length - MAX_LISTED} more`] : [];
  return new Intl.ListFormat('en-GB').format([...names.toSorted().slice(0, MAX_LISTED), ...more]);
}

function soleDump(archive: Archive, folder: string, names: string[]): string {
  const refusal = refusalOfFolder(names);
  if (refusal) throw new InputError(refusal);
  const found = names.flatMap((name) => {
    const id = withFile(join(folder, name), formatIdOf);
    return id === null ? [] : { name, id };
  });
  // A capture's other files are the program's, and many a text looks like collapsed stacks.
  const isCore = (path: string): boolean => isCapture(dirname(path)) && fileToOpen(dirname(path)) === path;
  const hasCapture = found.some(({ name }) => isCore(join(folder, name)));
  const sure = found.filter(({ id }) => (hasCapture ? id === 'elf-core' : id !== 'collapsed'));
  const dumps = (sure.length > 0 ? sure : found).map(({ name }) => name);
  if (dumps.length === 1) return dumps[0];
  const what = `it is a ${archive} archive`;
  if (dumps.length > 1)
    throw new InputError(
      `${what} that holds ${plural(dumps.length, 'dump')}: ${listOf(dumps)}. Unpack it, and open one of them.`,
    );
  if (names.length === 0) throw new InputError(`${what} without any files. Links are not unpacked.`);
  if (names.length > 1)
    throw new InputError(`${what}, and none of its files is a dump that Stillframe knows: ${listOf(names)}.`);
  try {
    withFile(join(folder, names[0]), formatOf);
  } catch (error) {
    if (!(error instanceof InputError)) throw error;
    throw new InputError(`${what} that holds only ${basename(names[0])}, and ${error.message}`);
  }
  return names[0];
}

async function unpackDump(
  archive: Archive,
  given: RequestFile,
  made: string[],
  onProgress: ReportProgress,
): Promise<string> {
  const { extract } = await import('../formats/common/archive/extract.ts');
  const { size, mtime } = statSync(given.path);
  const partial = partialPath(libraryPath(given.key, 'held'));
  const allowance = newAllowance(Math.max(ALWAYS_ALLOWED_BYTES, size * MAX_RATIO));
  try {
    requireDisk(size / 2);
    tryToRemove(partial);
    const names = await removingIfInterrupted(partial, () =>
      extract(archive, given.plainPath, partial, allowance, onProgress),
    );
    const name = soleDump(archive, partial, names);
    // Notes and stored analyses go by dates too, so these must be the same when it is unpacked again.
    for (const member of names) utimesSync(join(partial, member), mtime, mtime);
    const folder = heldFolder(given.key, name);
    // Another process may have been quicker.
    if (unpackedDump(given.key) === null) {
      writeJsonFile<Seal>(sealPath(given.key), {
        name,
        fingerprint: withFile(join(partial, name), fingerprint),
      });
      tryToRemove(folder);
      made.push(folder, sealPath(given.key));
      renameSync(partial, folder);
    }
    return join(folder, name);
  } finally {
    tryToRemove(partial);
    if (given.compression) removeCopy(given.plainPath);
  }
}

/** Where the dump is that a file stands for: itself, unless it is an archive. Adds what it makes in the library to `made`. */
export async function dumpIn(path: string, made: string[], onProgress: ReportProgress): Promise<string> {
  const refusal = refusalOfFolder(entriesOf(path).map(({ name }) => name));
  if (refusal) throw new InputError(refusal);
  if (!withFile(path, (file) => archiveOf(file) ?? compressionOf(readHead(file, MAGIC_BYTES)))) return path;
  const given = identifyFile(path);
  const known = unpackedDump(given.key);
  if (known !== null && known !== path) return known;
  await unpackOnce(given, made, onProgress);
  const archive = withFile(given.plainPath, archiveOf);
  return archive ? await unpackDump(archive, given, made, onProgress) : path;
}
