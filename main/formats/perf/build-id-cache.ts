import { homedir } from 'node:os';
import { join } from 'node:path';
import type { OpenRequest } from '../../../shared/input/ingest.ts';

/** Where perf's ~/.debug, and folders laid out like it, keep the files of one build. */
export function cacheFolders({ debugDirs = [], sysroot }: OpenRequest, buildId: string | null): string[] {
  if (!buildId) return [];
  const folders = sysroot ? debugDirs : [...debugDirs, join(homedir(), '.debug')];
  return folders.map((folder) => join(folder, '.build-id', buildId.slice(0, 2), buildId.slice(2)));
}
