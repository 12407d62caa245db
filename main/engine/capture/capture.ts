// Dumps a running process into a folder that opens on any machine.
import { chmod, mkdir, rename, rm, stat, statfs, writeFile } from 'node:fs/promises';
import { join } from 'node:path';
import { formatBytes } from '../../../shared/text/format.ts';
import { InputError } from '../../../shared/input/problems.ts';
import { threadNamesFile } from '../../formats/common/process/thread-names.ts';
import { isInCollection } from './collection.ts';
import { coreName, SMAPS } from './folder.ts';
import { gcore, requireGcore } from './gcore.ts';
import { type LiveProcess, readProcess } from './live-process.ts';
import { type ProgramFile, copyProgramFiles, openProgramFiles } from './program-files.ts';

const PARTIAL_CORE = 'core.partial';
/** Each one pauses the process again. */
const MAX_DUMPS = 4;

export interface CaptureOptions {
  /** It must not exist yet. By default it is named after the process, in the working folder. */
  folder?: string;
  signal: AbortSignal;
  /** Called once the checks have passed, before the process is paused. */
  onStart(target: LiveProcess): void;
  /** Called before each further dump, when the last one landed in a garbage collection. */
  onRetry?(dump: number, most: number): void;
}

export interface Capture {
  core: string;
  /** How many executables and libraries were copied. */
  files: number;
  bytes: number;
  /** How long each dump paused the process, in nanoseconds. */
  pauses: number[];
  warnings: string[];
}

/** The folder is left whole or not at all. */
export async function capture(pid: number, options: CaptureOptions): Promise<Capture> {
  const target = readProcess(pid);
  requireGcore();
  const { folder = folderName(target), signal } = options;
  await makeFolder(folder);
  const files: ProgramFile[] = [];
  try {
    const unreadable = await openProgramFiles(target, files);
    const fileBytes = files.reduce((sum, { bytes }) => sum + bytes, 0);
    await requireRoom(folder, target.memoryBytes + fileBytes);
    options.onStart(target);
    await copyProgramFiles(files, folder, signal);
    const core = join(folder, coreName(pid));
    const { pauses, warnings } = await dumpOutsideCollection(target, folder, options);
    return {
      core,
      files: files.length,
      bytes: fileBytes + (await stat(core)).size,
      pauses,
      warnings: [
        ...warnings,
        ...unreadable.map((path) => `${path} was deleted or cannot be read. Capture as root to copy it.`),
      ],
    };
  } catch (error) {
    await rm(folder, { recursive: true, force: true });
    throw error;
  } finally {
    await Promise.all(files.map(({ handle }) => handle.close()));
  }
}

/** Replaces the folder's core only once the new one is whole. Resolves to the length of the pause. */
async function dump(pid: number, folder: string, signal: AbortSignal): Promise<number> {
  const partial = join(folder, PARTIAL_CORE);
  try {
    const { paused, smaps, threadNames } = await gcore(pid, folder, PARTIAL_CORE, signal);
    await chmod(partial, 0o600);
    await rename(partial, join(folder, coreName(pid)));
    await writeFile(join(folder, SMAPS), smaps, { mode: 0o600 });
    const namesFile = threadNamesFile(join(folder, coreName(pid)));
    if (Object.keys(threadNames).length === 0) await rm(namesFile, { force: true });
    else await writeFile(namesFile, JSON.stringify(threadNames), { mode: 0o600 });
    return paused;
  } finally {
    await rm(partial, { force: true });
  }
}

async function dumpOutsideCollection(
  { pid, memoryBytes }: LiveProcess,
  folder: string,
  options: CaptureOptions,
): Promise<Pick<Capture, 'pauses' | 'warnings'>> {
  const pauses = [await dump(pid, folder, options.signal)];
  while (await isInCollection(join(folder, coreName(pid)))) {
    if (pauses.length === MAX_DUMPS)
      return {
        pauses,
        warnings: [`All ${MAX_DUMPS} dumps landed in a garbage collection. The last one was kept.`],
      };
    try {
      await requireRoom(folder, memoryBytes);
      options.onRetry?.(pauses.length + 1, MAX_DUMPS);
      pauses.push(await dump(pid, folder, options.signal));
    } catch (error) {
      // A process that collects all the time may be about to die, and then this dump is the only one.
      if (!(error instanceof InputError)) throw error;
      const kept = 'The dump landed in a garbage collection. It was kept, because another try failed';
      return { pauses, warnings: [`${kept}: ${error.message}`] };
    }
  }
  options.signal.throwIfAborted();
  return { pauses, warnings: [] };
}

/** `shop-4242-20270101T084027Z`. A process can give itself any name. */
function folderName({ name, pid }: LiveProcess): string {
  const time = new Date().toISOString().replace(/[-:]|\.\d+/g, '');
  return `${name.replace(/^\W|[^\w.-]/g, '_')}-${pid}-${time}`;
}

async function makeFolder(folder: string): Promise<void> {
  try {
    await mkdir(folder, { mode: 0o700 });
  } catch (error) {
    const { code, message } = error as NodeJS.ErrnoException;
    const cause = code === 'EEXIST' ? 'exists already' : `cannot be made (${message.split(',')[0]})`;
    throw new InputError(`${folder} ${cause}. Use -o to name a new folder.`);
  }
}

async function requireRoom(folder: string, bytes: number): Promise<void> {
  const { bavail, bsize } = await statfs(folder);
  if (bavail * bsize >= bytes) return;
  throw new InputError(
    `the capture needs about ${formatBytes(bytes)}, and the disk of ${folder} has ${formatBytes(bavail * bsize)} free. Use -o to write to a larger one.`,
  );
}
