// The executable and libraries that a process really runs, whatever has become of their paths.
import { constants, createWriteStream } from 'node:fs';
import { type FileHandle, mkdir, open, readlink } from 'node:fs/promises';
import { dirname, join, posix } from 'node:path';
import { pipeline } from 'node:stream/promises';
import { isElf } from '../../debuginfo/elf.ts';
import { rooted } from '../../io/side-files.ts';
import type { LiveProcess, MappedFile } from './live-process.ts';

const { O_RDONLY, O_NONBLOCK, O_NOFOLLOW } = constants;
/** Names a file without opening it, so that a device or pipe in its place does nothing. Node lacks it. */
const O_PATH = 0o10000000;
const MAGIC_BYTES = 16;

export interface ProgramFile {
  path: string;
  bytes: number;
  handle: FileHandle;
}

const pathOf = (handle: FileHandle): string => `/proc/self/fd/${handle.fd}`;

/** A mapped path has no links in it. One that has appeared since would lead out to the host, so none is followed. */
export async function findBeneath(root: string, path: string): Promise<FileHandle> {
  let place = await open(root, O_PATH);
  for (const name of posix.resolve('/', path).slice(1).split('/')) {
    const parent = place;
    place = await open(`${pathOf(parent)}/${name}`, O_PATH | O_NOFOLLOW).finally(() => parent.close());
  }
  return place;
}

/** The first way needs root. The others serve a user who captures their own process. */
function waysTo(pid: number, { path, deleted, range }: MappedFile): (() => Promise<FileHandle | null>)[] {
  const [exe, root] = [`/proc/${pid}/exe`, `/proc/${pid}/root`];
  return [
    () => open(`/proc/${pid}/map_files/${range}`, O_PATH),
    async () => ((await readlink(exe)) === (deleted ? `${path} (deleted)` : path) ? open(exe, O_PATH) : null),
    async () => {
      // Seen from outside a chroot, its paths start with the chroot's own.
      const prefix = posix.join(await readlink(root), '/');
      return !deleted && path.startsWith(prefix) ? findBeneath(root, path.slice(prefix.length)) : null;
    },
  ];
}

async function openMapped(pid: number, file: MappedFile): Promise<FileHandle | null> {
  for (const find of waysTo(pid, file)) {
    let place: FileHandle | null = null;
    try {
      place = await find();
      if (place && (await place.stat()).isFile()) return await open(pathOf(place), O_RDONLY | O_NONBLOCK);
    } catch (error) {
      if (!(error instanceof Error && 'syscall' in error)) throw error;
    } finally {
      await place?.close();
    }
  }
  return null;
}

/** Adds to `opened`, so that the caller can close them whatever happens. Returns the paths that cannot be read. */
export async function openProgramFiles(
  { pid, files }: LiveProcess,
  opened: ProgramFile[],
): Promise<string[]> {
  const unreadable: string[] = [];
  for (const file of files) {
    const handle = await openMapped(pid, file);
    if (!handle) {
      unreadable.push(file.path);
      continue;
    }
    const { buffer } = await handle.read(Buffer.alloc(MAGIC_BYTES), 0, MAGIC_BYTES, 0);
    if (isElf(buffer)) opened.push({ path: file.path, bytes: (await handle.stat()).size, handle });
    else await handle.close();
  }
  return unreadable;
}

/** Each goes to its recorded path under `folder`, where it is looked for and cannot meet a namesake. */
export async function copyProgramFiles(
  files: ProgramFile[],
  folder: string,
  signal: AbortSignal,
): Promise<void> {
  const taken = new Set<string>();
  for (const { path, handle } of files) {
    const recorded = join(folder, rooted(path));
    // A library that was replaced and loaded again has two builds at one path.
    const copy = taken.has(recorded) ? join(folder, posix.basename(recorded)) : recorded;
    if (taken.has(copy)) continue;
    taken.add(copy);
    await mkdir(dirname(copy), { recursive: true });
    const reader = handle.createReadStream({ start: 0 });
    await pipeline(reader, createWriteStream(copy, { flags: 'wx', mode: 0o600 }), { signal });
  }
}
