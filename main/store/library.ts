// The library keeps analyses, and unpacked copies of compressed inputs. All of it can be made again.
// The name of each file starts with the key of the input that it belongs to.
import { mkdirSync, readdirSync, rmSync, statSync, utimesSync } from 'node:fs';
import { homedir } from 'node:os';
import { join, resolve } from 'node:path';
import { InputError } from '../../shared/problems.ts';

const MAX_LIBRARY_BYTES = 20e9;
const PARTIAL = /\.(\d+)\.partial$/;

export function libraryHome(): string {
  const { STILLFRAME_HOME, XDG_DATA_HOME, LOCALAPPDATA } = process.env;
  if (STILLFRAME_HOME) return resolve(STILLFRAME_HOME);
  if (process.platform === 'darwin') return join(homedir(), 'Library', 'Application Support', 'Stillframe');
  if (process.platform === 'win32') return join(LOCALAPPDATA ?? homedir(), 'Stillframe');
  return join(XDG_DATA_HOME || join(homedir(), '.local', 'share'), 'stillframe');
}

/** Private to its user, since dumps hold secrets. */
export function libraryFolder(name = ''): string {
  const folder = join(libraryHome(), name);
  try {
    mkdirSync(folder, { recursive: true, mode: 0o700 });
  } catch (error) {
    const cause = (error as NodeJS.ErrnoException).code;
    throw new InputError(
      `the library, ${folder}, cannot be made (${cause}). Set STILLFRAME_HOME to a folder that you may write.`,
    );
  }
  return folder;
}

const tracesFolder = (): string => libraryFolder('traces');

export function libraryPath(inputKey: string, name: string): string {
  return join(tracesFolder(), `${inputKey}.${name}`);
}

/** Where to write a file before renaming it to `path`. `sweepLibrary` removes it if this process dies. */
export function partialPath(path: string): string {
  return `${path}.${process.pid}.partial`;
}

function isRunning(pid: number): boolean {
  try {
    return process.kill(pid, 0);
  } catch (error) {
    return (error as NodeJS.ErrnoException).code === 'EPERM';
  }
}

/** Whether it is the name of a partial file whose process has died. */
export function isAbandoned(name: string): boolean {
  const owner = PARTIAL.exec(name)?.[1];
  return owner !== undefined && !isRunning(Number(owner));
}

/** Removes what killed processes left half written. */
export function sweepLibrary(): void {
  const folder = tracesFolder();
  for (const name of readdirSync(folder).filter(isAbandoned)) rmSync(join(folder, name), { force: true });
}

export function markUsed(path: string): void {
  const now = new Date();
  utimesSync(path, now, now);
}

/** Removes the inputs used longest ago, never `keptKey`, until the library is within its size. */
export function evictOldest(keptKey: string, maxBytes = MAX_LIBRARY_BYTES): void {
  const folder = tracesFolder();
  const inputs = Map.groupBy(readdirSync(folder), (name) => name.split('.')[0]);
  const entries = [...inputs].map(([key, names]) => {
    const stats = names.flatMap((name) => statSync(join(folder, name), { throwIfNoEntry: false }) ?? []);
    // Unpacked copies are sparse, so count the blocks in use.
    const bytes = stats.reduce((sum, { blocks }) => sum + blocks * 512, 0);
    return { key, names, bytes, usedMs: Math.max(...stats.map(({ mtimeMs }) => mtimeMs)) };
  });
  let total = entries.reduce((sum, { bytes }) => sum + bytes, 0);
  for (const { key, names, bytes } of entries.sort((a, b) => a.usedMs - b.usedMs)) {
    if (total <= maxBytes) return;
    if (key === keptKey || names.some((name) => PARTIAL.test(name))) continue;
    try {
      for (const name of names) rmSync(join(folder, name), { force: true });
      total -= bytes;
    } catch {
      // Windows does not remove a file that is open. It goes next time.
    }
  }
}
