// Finds files by build ID in folders that the user named, whatever the files are called.
import { join } from 'node:path';
import { unlessDamaged } from '../../shared/problems.ts';
import { entriesOf, withFile } from '../io/side-files.ts';
import { Elf } from './elf.ts';

/** For each folder with its subfolders, nearest first. */
const MAX_ENTRIES = 2000;

/** The modules of one capture share a list of folders, and so one scan. The next capture sees new files. */
const scans = new WeakMap<string[], Map<string | null, string[]>>();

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
  return unlessDamaged(() => withFile(path, (file) => new Elf(file).sectionBuildId()));
}

export function filesWithBuildId(folders: string[], buildId: string): string[] {
  let scan = scans.get(folders);
  if (!scan) scans.set(folders, (scan = Map.groupBy(folders.flatMap(filesUnder), buildIdOf)));
  return scan.get(buildId) ?? [];
}
