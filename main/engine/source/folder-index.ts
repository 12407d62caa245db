import { readdirSync } from 'node:fs';
import { basename, join } from 'node:path';
import { hasSourceExtension, unlessUnreadable } from './access.ts';

/** A chosen folder can be a home folder. The walk goes level by level, so what it leaves out lies deepest. */
export const MAX_ENTRIES = 100_000;
/** Walking this few costs less than a user can notice, so such an index is never reused. */
const FEW_ENTRIES = 2_000;
const REUSE_MS = 10_000;
const SKIPPED_FOLDER = /^(\..*|node_modules|dist-newstyle|_build|__pycache__)$/;

/** The source files under a folder, by name. */
export class FolderIndex {
  readonly #folder: string;
  readonly #isKept: boolean;
  #pathsByName = new Map<string, string[]>();
  #goodUntil = 0;

  constructor(folder: string, isKept = false) {
    this.#isKept = isKept;
    this.#folder = folder;
  }

  filesNamed(name: string): string[] {
    if (Date.now() >= this.#goodUntil) this.#walk();
    return this.#pathsByName.get(name) ?? [];
  }

  #walk(): void {
    const rules = { isWanted: hasSourceExtension, skipped: SKIPPED_FOLDER, maxEntries: MAX_ENTRIES };
    const { paths, seen } = filesByName(this.#folder, rules);
    this.#pathsByName = paths;
    this.#goodUntil = this.#isKept ? Infinity : seen > FEW_ENTRIES ? Date.now() + REUSE_MS : 0;
  }
}

/** `skipped` matches the names of folders. `seen` counts all that was passed. */
export function filesByName(
  root: string,
  {
    isWanted,
    skipped,
    maxEntries,
  }: { isWanted: (name: string) => boolean; skipped: RegExp; maxEntries: number },
): { paths: Map<string, string[]>; seen: number } {
  const files: string[] = [];
  const queue = [root];
  let seen = 0;
  for (const folder of queue) {
    if (seen >= maxEntries) break;
    const entries = unlessUnreadable(() => readdirSync(folder, { withFileTypes: true })) ?? [];
    seen += entries.length;
    for (const entry of entries) {
      const { name } = entry;
      // A link to a folder does not count as one, so the walk cannot loop.
      if (entry.isDirectory()) {
        if (!skipped.test(name)) queue.push(join(folder, name));
      } else if (isWanted(name)) files.push(join(folder, name));
    }
  }
  return { paths: Map.groupBy(files, (path) => basename(path)), seen };
}
