// Copies of inputs, unpacked or turned into UTF-8. They are not synced to disk, so a power cut can spoil one.
// A seal beside each holds its fingerprint, and one that does not match is made again.
import { readFileSync, renameSync, writeFileSync } from 'node:fs';
import { fingerprint } from '../io/fingerprint.ts';
import { InputFile } from '../io/input-file.ts';
import { partialPath, tryToRemove } from '../store/library.ts';

const INTERRUPTIONS = ['SIGINT', 'SIGHUP'] as const;

const sealPath = (path: string): string => `${path}.seal`;

function sealOf(path: string): string {
  const file = new InputFile(path);
  try {
    return fingerprint(file);
  } finally {
    file.close();
  }
}

function isSound(path: string): boolean {
  try {
    return readFileSync(sealPath(path), 'utf8') === sealOf(path);
  } catch {
    return false;
  }
}

/** A listener would keep Ctrl-C from ending an analysis, which never yields. So there is one only meanwhile. */
export async function removingIfInterrupted<T>(path: string, work: () => Promise<T>): Promise<T> {
  const end = (signal: NodeJS.Signals): void => {
    tryToRemove(path);
    process.kill(process.pid, signal);
  };
  for (const signal of INTERRUPTIONS) process.once(signal, end);
  try {
    return await work();
  } finally {
    for (const signal of INTERRUPTIONS) process.off(signal, end);
  }
}

export const removeCopy = (path: string): void => [sealPath(path), path].forEach(tryToRemove);

/** Has `write` make the copy at `path`, unless it is there. Adds the new files to `made`. */
export async function copyOnce(
  path: string,
  made: string[],
  write: (partial: string) => Promise<void>,
): Promise<void> {
  if (isSound(path)) return;
  const partial = partialPath(path);
  try {
    // In a container, a process that died here may well have had this one's number.
    tryToRemove(partial);
    await removingIfInterrupted(partial, () => write(partial));
    writeFileSync(sealPath(path), sealOf(partial), { mode: 0o600 });
    // Another process may have been quicker, and Windows does not replace a file that is open.
    if (isSound(path)) return;
    made.push(path, sealPath(path));
    renameSync(partial, path);
  } finally {
    tryToRemove(partial);
  }
}
