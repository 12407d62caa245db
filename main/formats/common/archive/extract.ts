// Unpacks an archive that anybody may have made. Only regular files are written, so no link can lead out of the folder.
import { existsSync, mkdirSync, renameSync, rmSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { setImmediate as nextTurn } from 'node:timers/promises';
import type { ReportProgress } from '../../../../shared/input/ingest.ts';
import { InputError } from '../../../../shared/input/problems.ts';
import { formatBytes, formatCount } from '../../../../shared/text/format.ts';
import { readHead } from '../../../io/input-file.ts';
import { withFile } from '../../../io/side-files.ts';
import { type Allowance, SparseFile } from '../compression/sparse-file.ts';
import { compressionOf, MAGIC_BYTES, unpack } from '../compression/unpack.ts';
import type { Archive, Member } from './kind.ts';

const READERS: Record<
  Archive,
  () => Promise<{ membersOf: (path: string) => AsyncIterable<Member> | Iterable<Member> }>
> = {
  zip: () => import('./zip.ts'),
  tar: () => import('./tar.ts'),
};

const MAX_MEMBERS = 20_000;
const MAX_DEPTH = 64;
/** What macOS adds to an archive for each file's attributes. */
const ATTRIBUTES = /(^|\/)(__MACOSX\/|\._)/;
const PACKED_EXTENSION = /(?<=[^\\/])\.(gz|zst|xz|lz4)$/;
/** Windows would take the rest of a name for a stream of the file. */
const COLON = process.platform === 'win32' ? '_' : ':';

/** From the archive's top, with `/` between its parts. */
function safeName(name: string): string {
  const parts = name.split(/[\\/]/).filter((part) => part !== '' && part !== '.');
  if (parts.some((part) => /^\.\.[. ]*$/.test(part)))
    throw new InputError('it holds a path that leads out of its folder, so it was not unpacked.');
  if (parts.length === 0 || parts.length > MAX_DEPTH || name.includes('\0'))
    throw new Error('a name is impossible');
  return parts.join('/').replaceAll(':', COLON);
}

async function write(
  member: Member,
  path: string,
  allowance: Allowance,
  onWritten: () => void,
): Promise<void> {
  mkdirSync(dirname(path), { recursive: true, mode: 0o700 });
  // Of two files of one name, the later counts.
  rmSync(path, { force: true });
  const file = new SparseFile(path, allowance);
  try {
    file.expect(member.size);
    for await (const bytes of member.bytes()) {
      file.append(bytes);
      onWritten();
      // Lets Ctrl-C be heard.
      await nextTurn();
    }
  } finally {
    file.close();
  }
}

/** Gives the name that a member has once it is plain. */
async function unpackMember(
  folder: string,
  name: string,
  allowance: Allowance,
  onProgress: ReportProgress,
): Promise<string> {
  const path = join(folder, name);
  const compression = withFile(path, (file) => compressionOf(readHead(file, MAGIC_BYTES)));
  if (!compression) return name;
  const stem = name.replace(PACKED_EXTENSION, '');
  const [plain, partial] = [existsSync(join(folder, stem)) ? name : stem, `${path}.${process.pid}.partial`];
  await unpack(compression, path, partial, onProgress, allowance).catch((error: unknown) => {
    throw error instanceof InputError ? new InputError(`it holds ${name}, and ${error.message}`) : error;
  });
  rmSync(path);
  renameSync(partial, join(folder, plain));
  return plain;
}

/** Writes the files of the archive at `path` into a new `folder`, each unpacked if it is compressed. Gives their names. */
export async function extract(
  archive: Archive,
  path: string,
  folder: string,
  allowance: Allowance,
  onProgress: ReportProgress,
): Promise<string[]> {
  const { membersOf } = await READERS[archive]();
  const names = new Set<string>();
  let [count, reported] = [0, 0];
  const report = (): void => {
    if (allowance.unpacked < reported + 2 ** 24) return;
    reported = allowance.unpacked;
    onProgress({ phase: 'Unpacking', fraction: null, detail: formatBytes(reported) });
  };
  mkdirSync(folder, { mode: 0o700 });
  try {
    for await (const member of membersOf(path)) {
      if (++count > MAX_MEMBERS)
        throw new InputError(
          `it holds more than ${formatCount(MAX_MEMBERS)} files, which is the limit. Unpack it, and open the dump inside.`,
        );
      const name = safeName(member.name);
      if (ATTRIBUTES.test(name)) continue;
      await write(member, join(folder, name), allowance, report);
      names.add(name);
    }
  } catch (error) {
    if (error instanceof InputError || (error as NodeJS.ErrnoException).code === 'ENOSPC') throw error;
    const cause =
      error instanceof Error && !('syscall' in error) ? error.message : 'its names cannot be those of files';
    throw new InputError(
      `it is a ${archive} archive that is damaged or cut short (${cause}). Copy it again.`,
    );
  }
  const plain: string[] = [];
  for (const name of names) plain.push(await unpackMember(folder, name, allowance, onProgress));
  return plain;
}
