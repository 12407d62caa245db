// Paths in a trace come from other people. This is the one check between them and the user's files.
import { realpathSync, statSync } from 'node:fs';
import { dirname, isAbsolute, relative, sep } from 'node:path';
import type { OpenRequest, TraceIdentity } from '../../../shared/input/ingest.ts';
import { sourceLanguage } from '../../../shared/source/languages.ts';
import type { SourceSettings } from '../../../shared/source/location.ts';
import { folderOfInput } from '../held-input.ts';

export const MAX_SOURCE_BYTES = 8e6;

export const hasSourceExtension = (path: string): boolean => sourceLanguage(path) !== undefined;

/** Whether `path` is a source file of a sensible size that lies in one of `folders` once links are followed. */
export function isReadableSource(path: string, folders: string[]): boolean {
  const real = hasSourceExtension(path) ? realPath(path) : null;
  return real !== null && hasSourceExtension(real) && liesIn(real, folders) && isSmallFile(real);
}

/** Whether `path` is in one of `folders` once links are followed. */
export function liesIn(path: string, folders: string[]): boolean {
  const real = realPath(path);
  return real !== null && folders.some((folder) => isInside(real, realPath(folder)));
}

/** Never that of a shared trace: it was saved among the user's downloads, and its paths are a stranger's. */
export function defaultSourceFolders(request: OpenRequest, { original, content }: TraceIdentity): string[] {
  return original === null ? [...new Set([dirname(request.file), folderOfInput(content.file)])] : [];
}

/** Every folder that the user chose: mapping a path to one chooses it too. */
export function chosenFolders(settings: SourceSettings): string[] {
  return [...settings.folders, ...settings.mappings.map((mapping) => mapping.to)];
}

/** A regular file, so reading it cannot hang as a pipe would. */
export function isSmallFile(path: string): boolean {
  const stats = unlessUnreadable(() => statSync(path));
  return stats !== null && stats.isFile() && stats.size <= MAX_SOURCE_BYTES;
}

/** Files that are missing, forbidden or gone in the meantime are a normal part of a search. */
export function unlessUnreadable<Result>(read: () => Result): Result | null {
  try {
    return read();
  } catch {
    return null;
  }
}

function realPath(path: string): string | null {
  return unlessUnreadable(() => realpathSync.native(path));
}

function isInside(path: string, folder: string | null): boolean {
  if (folder === null) return false;
  const way = relative(folder, path);
  return !isAbsolute(way) && way.split(sep)[0] !== '..';
}
