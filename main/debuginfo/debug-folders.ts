// Finds files by build ID in folders that the user named, whatever the files are called.
import { join } from 'node:path';
import { unlessDamaged } from '../../shared/input/problems.ts';
import { entriesOf, withFile } from '../io/side-files.ts';
import { Elf, ET_CORE } from './elf.ts';

/** For each folder with its subfolders, nearest first. */
const MAX_ENTRIES = 2000;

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
  // A core has none, and its notes can be long.
  const read = (elf: Elf): string | null => (elf.type === ET_CORE ? null : elf.sectionBuildId());
  return unlessDamaged(() => withFile(path, (file) => read(new Elf(file))));
}

/** The modules of one capture share this, so that each folder is read once. The next capture sees new files. */
export class FolderScans {
  private readonly byFolder = new Map<string, Map<string | null, string[]>>();

  filesWithBuildId(folders: string[], buildId: string): string[] {
    return folders.flatMap((folder) => {
      let scan = this.byFolder.get(folder);
      if (!scan) this.byFolder.set(folder, (scan = Map.groupBy(filesUnder(folder), buildIdOf)));
      return scan.get(buildId) ?? [];
    });
  }
}
