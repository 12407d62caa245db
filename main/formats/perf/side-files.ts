// The files that perf's users keep beside a recording: its build-id cache, kallsyms and maps of generated code.
import { homedir } from 'node:os';
import { join } from 'node:path';
import type { OpenRequest } from '../../../shared/ingest.ts';
import { InputError } from '../../../shared/problems.ts';
import { BufferSource } from '../../io/byte-sources.ts';
import { asUtf8, markedEncoding } from '../../io/encoding.ts';
import { InputFile } from '../../io/input-file.ts';
import { linesOf } from '../../io/lines.ts';

/** Where perf's ~/.debug, and folders laid out like it, keep the files of one build. */
export function cacheFolders({ debugDirs = [], sysroot }: OpenRequest, buildId: string | null): string[] {
  if (!buildId) return [];
  const folders = sysroot ? debugDirs : [...debugDirs, join(homedir(), '.debug')];
  return folders.map((folder) => join(folder, '.build-id', buildId.slice(0, 2), buildId.slice(2)));
}

/** The first result that is not null. A candidate that cannot be read is passed over. */
export function firstUsable<T>(paths: Iterable<string>, use: (path: string) => T | null): T | null {
  for (const path of paths) {
    try {
      const result = use(path);
      if (result !== null) return result;
    } catch (error) {
      if (!(error instanceof InputError)) throw error;
    }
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
