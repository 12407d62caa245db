import { spawnSync } from 'node:child_process';
import { homedir } from 'node:os';
import { lazy } from '../../../shared/util/lazy.ts';
import { MAX_AUTHOR_CHARACTERS } from '../../../shared/notes/notes.ts';
import type { NotesDatabase } from '../../store/notes/database.ts';

const gitName = lazy((): string | undefined => {
  const options = { encoding: 'utf8', cwd: homedir(), timeout: 2000 } as const;
  return (spawnSync('git', ['config', '--global', 'user.name'], options).stdout as string | null)?.trim();
});

/** Never the login name: that is the name of the home folder, which exports leave out. */
export function authorName(database: NotesDatabase, given?: string): string {
  const name = given || process.env.STILLFRAME_AUTHOR || database.setting('author') || gitName();
  return (name || 'Anonymous').slice(0, MAX_AUTHOR_CHARACTERS);
}
