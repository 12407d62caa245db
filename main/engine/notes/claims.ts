// Version 1 kept a large file's notes under its sample alone, and left a `.claim` that names the file.
import { existsSync, readdirSync, statSync } from 'node:fs';
import { join } from 'node:path';
import type { ContentMark } from '../../../shared/input/ingest.ts';
import { unlessDamaged } from '../../../shared/input/problems.ts';
import { areEqual } from '../../io/fingerprint.ts';
import { isSameFile, withFile } from '../../io/side-files.ts';
import { tracesFolder } from '../../store/library.ts';
import { readJsonFile } from '../../store/json-files.ts';
import { withContent } from './content.ts';

interface Claim {
  path: string;
  modifiedMs: number;
  since: string;
}

/** Whose the notes under a file's sample are. Null where nothing shows it. */
export function claimantOf(mark: ContentMark, firstNote: string): 'this' | 'another' | null {
  const folder = tracesFolder();
  const claims = readdirSync(folder).flatMap((entry) =>
    entry.endsWith(`${mark.sample}.claim`) ? (readJsonFile<Claim>(join(folder, entry)) ?? []) : [],
  );
  // A note from before every claim may be on any file.
  if (claims.every(({ since }) => firstNote < since)) return null;
  const verdicts = claims.map(({ path, modifiedMs }) => {
    // Moving a file keeps its date.
    if (!existsSync(path) || statSync(path).mtimeMs !== modifiedMs)
      return modifiedMs === mark.modifiedMs || null;
    if (isSameFile(path, mark.file)) return true;
    return withContent(mark, (own) => unlessDamaged(() => withFile(path, (other) => areEqual(own, other))));
  });
  if (verdicts.every((isSame) => isSame === true)) return 'this';
  return verdicts.every((isSame) => isSame === false) ? 'another' : null;
}
