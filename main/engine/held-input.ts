// Inputs that have no file of their own, as one from a pipe or an archive. The library holds each in a folder, and
// the file there goes by that folder's key, so that it and its analysis are kept and removed together.
import { createHash } from 'node:crypto';
import { dirname, join, relative, sep } from 'node:path';
import { libraryHome, libraryPath } from '../store/library.ts';

const HELD = /^(\w+)\.(\w+)\.held[\\/](.+)$/s;

const markOf = (name: string): string => createHash('sha256').update(name).digest('hex').slice(0, 12);

/** For an input that is at `name` inside it. */
export const heldFolder = (key: string, name: string): string => libraryPath(key, `${markOf(name)}.held`);

const partsOf = (path: string): RegExpExecArray | null =>
  HELD.exec(relative(join(libraryHome(), 'traces'), path));

/** Null for any file but the input that a folder is held for. */
export function heldKey(path: string): string | null {
  const parts = partsOf(path);
  return parts && markOf(parts[3].replaceAll(sep, '/')) === parts[2] ? parts[1] : null;
}

/** The folder that an input came with: all of its archive, or else the one that it is in. */
export function folderOfInput(path: string): string {
  const parts = partsOf(path);
  return parts ? path.slice(0, -parts[3].length - 1) : dirname(path);
}
