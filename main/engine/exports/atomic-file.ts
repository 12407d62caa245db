import { closeSync, copyFileSync, fsyncSync, openSync, readdirSync, renameSync, rmSync } from 'node:fs';
import { basename, dirname, join } from 'node:path';
import { InputError } from '../../../shared/input/problems.ts';
import { isAbandoned, libraryHome, libraryPath, MAKE_ROOM, partialPath } from '../../store/library.ts';

const CAUSES: Record<string, string> = {
  ENOENT: 'its folder does not exist',
  ENOTDIR: 'its folder does not exist',
  EISDIR: 'it is a folder',
  ENOTEMPTY: 'it is a folder',
  EACCES: 'you may not write there',
  EPERM: 'you may not write there, or another program has it open',
  EBUSY: 'another program has it open',
  EROFS: 'its disk is read-only',
  ENOSPC: 'the disk is full',
  EDQUOT: 'your disk quota is used up',
  EFBIG: 'it is larger than a file may be there',
  EIO: 'the disk failed',
  SQLITE_FULL: 'the disk is full',
  // SQLite tells only a full disk from other refusals.
  SQLITE_IOERR: 'the disk refused it, as when a quota is used up',
  SQLITE_CANTOPEN: 'the disk is full, or may not be written',
};

function explained(action: () => void, message: (cause: string) => string): void {
  try {
    action();
  } catch (error) {
    const { code = '' } = error as NodeJS.ErrnoException;
    const cause = CAUSES[code.replace(/^(SQLITE_[A-Z]+)_.*/, '$1')];
    throw cause ? new InputError(message(cause)) : error;
  }
}

function moveSynced(from: string, to: string): void {
  const descriptor = openSync(from, 'r+');
  try {
    fsyncSync(descriptor);
  } finally {
    closeSync(descriptor);
  }
  renameSync(from, to);
}

function moveToOtherDisk(from: string, to: string): void {
  const [folder, prefix] = [dirname(to), `.${basename(to)}`];
  for (const name of readdirSync(folder))
    if (name.startsWith(`${prefix}.`) && isAbandoned(name)) rmSync(join(folder, name), { force: true });
  const beside = partialPath(join(folder, prefix));
  try {
    copyFileSync(from, beside);
    moveSynced(beside, to);
  } finally {
    rmSync(beside, { force: true });
  }
}

function move(from: string, to: string): void {
  try {
    moveSynced(from, to);
  } catch (error) {
    if ((error as NodeJS.ErrnoException).code !== 'EXDEV') throw error;
    moveToOtherDisk(from, to);
  }
}

/** `output` appears whole or not at all. It is built in the library, which clears away what a kill leaves. */
export function writeAtomically(output: string, write: (path: string) => void): void {
  const partial = partialPath(libraryPath('export', 'output'));
  try {
    rmSync(partial, { force: true });
    explained(
      () => write(partial),
      (cause) => `${output} could not be made in the library, ${libraryHome()}: ${cause}. ${MAKE_ROOM}`,
    );
    explained(
      () => move(partial, output),
      (cause) => `${output} could not be written: ${cause}.`,
    );
  } finally {
    rmSync(partial, { force: true });
  }
}
