// Files that an input leads to, which may be missing or unreadable.
import { type Dirent, readdirSync, statSync } from 'node:fs';
import { posix } from 'node:path';
import { unlessDamaged } from '../../shared/input/problems.ts';
import { BufferSource } from './byte-sources.ts';
import { asUtf8, markedEncoding } from './encoding.ts';
import { InputFile } from './input-file.ts';
import { linesOf } from './lines.ts';

/** Resolving against the root keeps `..` inside whichever folder the result is joined to, and `//host` off the network. */
export const rooted = (untrusted: string): string => posix.resolve('/', untrusted.replace(/[\\\0]/g, '_'));

/** The first result that is not null. A candidate that cannot be read is passed over. */
export function firstUsable<T>(paths: Iterable<string>, use: (path: string) => T | null): T | null {
  for (const path of paths) {
    const result = unlessDamaged(() => use(path));
    if (result !== null) return result;
  }
  return null;
}

export function withFile<T>(path: string, use: (file: InputFile) => T): T {
  const file = new InputFile(path);
  try {
    return use(file);
  } finally {
    file.close();
  }
}

export function textLines(file: InputFile): IteratorObject<string> {
  const encoding = markedEncoding(file);
  const plain = encoding ? new BufferSource(Buffer.concat([...asUtf8(file, encoding)])) : file;
  return linesOf(plain).map(({ text }) => text.trimEnd());
}

/** What a stored analysis depends on, of those files that exist. */
export function marksOf(paths: string[]): string[] {
  const mark = ({ path, size, modifiedMs }: InputFile): string => `${path}:${size}:${modifiedMs}`;
  return paths.flatMap((path) => firstUsable([path], () => withFile(path, mark)) ?? []);
}

/** None, if the folder cannot be listed. */
export function entriesOf(folder: string): Dirent[] {
  try {
    return readdirSync(folder, { withFileTypes: true });
  } catch {
    return [];
  }
}

export function isSameFile(...paths: string[]): boolean {
  const [one, other] = paths.map((path) => statSync(path, { throwIfNoEntry: false, bigint: true }));
  return one !== undefined && one.dev === other?.dev && one.ino === other.ino;
}
