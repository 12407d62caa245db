// The library keeps analyses, and unpacked copies of compressed inputs. All of it can be made again.
// The name of each file starts with the key of the input that it belongs to.
import { chmodSync, mkdirSync, readdirSync, rmSync, statSync, writeFileSync } from 'node:fs';
import { homedir } from 'node:os';
import { basename, join, resolve } from 'node:path';
import { InputError } from '../../shared/input/problems.ts';

export const MAKE_ROOM =
  'Free some space, as "stillframe library --clear" does, or set STILLFRAME_HOME to a folder on a larger disk.';
export const CHOOSE_FOLDER = 'Set STILLFRAME_HOME to a folder that you may write.';

const OTHERS_ACCESS = 0o077;
/** SQLite names its journal after the file. */
const PARTIAL = /\.(\d+)\.partial(-journal)?$/;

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
    // A copy or a backup may have opened it up. The home itself can be a folder of the user's, so it is left be.
    if (name && process.platform !== 'win32' && statSync(folder).mode & OTHERS_ACCESS)
      chmodSync(folder, 0o700);
  } catch (error) {
    const cause = (error as NodeJS.ErrnoException).code;
    throw new InputError(
      `the library, ${folder}, cannot be made, or made private (${cause}). ${CHOOSE_FOLDER}`,
    );
  }
  return folder;
}

export const tracesFolder = (): string => libraryFolder('traces');
const holdsFolder = (): string => libraryFolder('in-use');

export const keyOf = (path: string): string => basename(path).split('.')[0];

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

/** It can fail on a read-only disk, and on Windows while the file is open. */
export function tryToRemove(path: string): boolean {
  try {
    rmSync(path, { force: true, recursive: true });
    return true;
  } catch {
    return false;
  }
}

/** The files that last only as long as their process. */
function temporaryFiles(): string[] {
  return [tracesFolder(), holdsFolder()].flatMap((folder) =>
    readdirSync(folder).flatMap((name) => (PARTIAL.test(name) ? join(folder, name) : [])),
  );
}

/** Removes what killed processes left half written. */
export function sweepLibrary(): void {
  temporaryFiles().filter(isAbandoned).forEach(tryToRemove);
}

/** Keeps every process from evicting an input's files, until the result is called or this process ends. */
export function holdInput(key: string): () => void {
  // A process can hold one input several times, so each hold has its own name.
  const path = partialPath(join(holdsFolder(), `${key}.${Math.random().toString(36).slice(2)}`));
  try {
    writeFileSync(path, '');
  } catch {
    // What is stored can be read without it, on a full or read-only disk.
  }
  return () => void tryToRemove(path);
}

/** The inputs that a running process holds or is writing. */
export function busyKeys(): Set<string> {
  return new Set(temporaryFiles().flatMap((path) => (isAbandoned(path) ? [] : keyOf(path))));
}
