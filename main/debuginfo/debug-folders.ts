// Finds files by build ID in folders that the user named, whatever the files are called.
import { type Dirent, readdirSync } from 'node:fs';
import { join } from 'node:path';
import { InputError } from '../../shared/problems.ts';
import { InputFile } from '../io/input-file.ts';
import { Elf } from './elf.ts';

/** For each folder with its subfolders, nearest first. */
const MAX_ENTRIES = 2000;

/** The modules of one capture share a list of folders, and so one scan. The next capture sees new files. */
const scans = new WeakMap<string[], Map<string | null, string[]>>();

function entriesOf(folder: string): Dirent[] {
  try {
    return readdirSync(folder, { withFileTypes: true });
  } catch {
    return [];
  }
}

function filesUnder(root: string): string[] {
  const entries = entriesOf(root).slice(0, MAX_ENTRIES);
  const files: string[] = [];
  for (const entry of entries) {
    const path = join(entry.parentPath, entry.name);
    if (!entry.isDirectory()) files.push(path);
    else if (entries.length < MAX_ENTRIES)
      entries.push(...entriesOf(path).slice(0, MAX_ENTRIES - entries.length));
  }
  return files;
}

function buildIdOf(path: string): string | null {
  let file: InputFile | undefined;
  try {
    file = new InputFile(path);
    return new Elf(file).sectionBuildId();
  } catch (error) {
    if (error instanceof InputError) return null;
    throw error;
  } finally {
    file?.close();
  }
}

export function filesWithBuildId(folders: string[], buildId: string): string[] {
  let scan = scans.get(folders);
  if (!scan) scans.set(folders, (scan = Map.groupBy(folders.flatMap(filesUnder), buildIdOf)));
  return scan.get(buildId) ?? [];
}
