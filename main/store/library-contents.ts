// Lists, trims and clears the library. Only its `traces` folder is touched, so notes and settings never are.
import { readdirSync, readFileSync, renameSync, type Stats, statSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import type { LibraryContents, LibraryEntry } from '../../shared/desktop/library.ts';
import { InputError } from '../../shared/input/problems.ts';
import {
  busyKeys,
  keyOf,
  libraryFolder,
  libraryHome,
  libraryPath,
  partialPath,
  sweepLibrary,
  tracesFolder,
  tryToRemove,
} from './library.ts';

const DEFAULT_MAX_BYTES = 20e9;
const BLOCK_BYTES = 512;

const maxBytesPath = (): string => join(libraryFolder(), 'max-bytes');
const labelPath = (key: string): string => libraryPath(key, 'label');

function textOf(path: string): string | null {
  try {
    return readFileSync(path, 'utf8').trim() || null;
  } catch {
    return null;
  }
}

function maxLibraryBytes(): number {
  const text = textOf(maxBytesPath()) ?? '';
  return /^\d+$/.test(text) ? Number(text) : DEFAULT_MAX_BYTES;
}

/** Records which file a key stands for, and that it was used now. */
export function markUsed(key: string, file: string): void {
  try {
    writeFileSync(labelPath(key), file, { mode: 0o600 });
  } catch {
    // What is stored can be read without it, on a full or read-only disk.
  }
}

/** Of a file, or of a folder and all in it. Another process may be removing them. */
function statsOf(path: string): Stats[] {
  const stats = statSync(path, { throwIfNoEntry: false });
  if (!stats?.isDirectory()) return stats ? [stats] : [];
  try {
    return [stats, ...readdirSync(path).flatMap((name) => statsOf(join(path, name)))];
  } catch {
    return [stats];
  }
}

/** Used longest ago first. */
function storedInputs(): (Omit<LibraryEntry, 'file'> & { key: string; paths: string[] })[] {
  const [folder, busy] = [tracesFolder(), busyKeys()];
  const inputs = [...Map.groupBy(readdirSync(folder), keyOf)].map(([key, names]) => {
    const paths = names.map((name) => join(folder, name));
    const stats = paths.flatMap(statsOf);
    // Unpacked copies are sparse, so count the blocks in use.
    const bytes = stats.reduce((sum, { blocks }) => sum + blocks * BLOCK_BYTES, 0);
    const usedMs = Math.max(0, ...stats.map(({ mtimeMs }) => mtimeMs));
    return { key, paths, bytes, usedMs, inUse: busy.has(key) };
  });
  return inputs.sort((a, b) => a.usedMs - b.usedMs);
}

const totalOf = (entries: { bytes: number }[]): number => entries.reduce((sum, { bytes }) => sum + bytes, 0);

/** Removes the inputs used longest ago, but none in use, until the library is within its size. Gives the bytes freed. */
export function evictOldest(maxBytes = maxLibraryBytes()): number {
  const inputs = storedInputs();
  const excess = totalOf(inputs) - maxBytes;
  let freed = 0;
  for (const { paths, bytes, inUse } of inputs) {
    if (freed >= excess) break;
    if (!inUse && paths.every(tryToRemove)) freed += bytes;
  }
  return freed;
}

export function libraryContents(): LibraryContents {
  sweepLibrary();
  const entries = storedInputs()
    .map(({ key, bytes, usedMs, inUse }) => ({ file: textOf(labelPath(key)), bytes, usedMs, inUse }))
    .reverse();
  return { folder: libraryHome(), bytes: totalOf(entries), maxBytes: maxLibraryBytes(), entries };
}

/** Removes whatever is not in use. Gives the bytes freed. */
export function clearLibrary(): number {
  sweepLibrary();
  return evictOldest(-Infinity);
}

/** Sets the size for every process that uses this library. */
export function saveMaxLibraryBytes(maxBytes: number): void {
  if (!Number.isSafeInteger(maxBytes) || maxBytes < 0) throw new RangeError(`${maxBytes} is not a size.`);
  const partial = partialPath(libraryPath('setting', 'max-bytes'));
  try {
    writeFileSync(partial, `${maxBytes}\n`, { mode: 0o600 });
    renameSync(partial, maxBytesPath());
  } catch (error) {
    tryToRemove(partial);
    const { code } = error as NodeJS.ErrnoException;
    throw new InputError(`the size could not be saved in ${libraryHome()} (${code}).`);
  }
}

/** Sets the size, and trims the library to it. Gives the bytes freed. */
export function setMaxLibraryBytes(maxBytes: number): number {
  saveMaxLibraryBytes(maxBytes);
  sweepLibrary();
  return evictOldest();
}
