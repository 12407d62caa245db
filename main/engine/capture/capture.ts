// Dumps a running process into a folder that opens on any machine.
import { chmod, mkdir, rename, rm, stat, statfs } from 'node:fs/promises';
import { join } from 'node:path';
import { formatBytes } from '../../../shared/text/format.ts';
import { InputError } from '../../../shared/input/problems.ts';
import { coreName } from './folder.ts';
import { gcore, requireGcore } from './gcore.ts';
import { type LiveProcess, readProcess } from './live-process.ts';
import { type ProgramFile, copyProgramFiles, openProgramFiles } from './program-files.ts';

const PARTIAL_CORE = 'core.partial';

export interface CaptureOptions {
  /** It must not exist yet. By default it is named after the process, in the working folder. */
  folder?: string;
  signal: AbortSignal;
  /** Called once the checks have passed, before the process is paused. */
  onStart(target: LiveProcess): void;
}

export interface Capture {
  core: string;
  /** How many executables and libraries were copied. */
  files: number;
  bytes: number;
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
    await gcore(pid, folder, PARTIAL_CORE, signal);

    const core = join(folder, coreName(pid));
    await rename(join(folder, PARTIAL_CORE), core);
    await chmod(core, 0o600);
    return {
      core,
      files: files.length,
      bytes: fileBytes + (await stat(core)).size,
      warnings: unreadable.map(
        (path) => `${path} was deleted or cannot be read. Capture as root to copy it.`,
      ),
    };
  } catch (error) {
    await rm(folder, { recursive: true, force: true });
    throw error;
  } finally {
    await Promise.all(files.map(({ handle }) => handle.close()));
  }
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
