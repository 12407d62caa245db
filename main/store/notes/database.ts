// The one file of the library that cannot be made again. So it is synced, and never evicted or discarded.
import { closeSync, openSync, statSync } from 'node:fs';
import { join } from 'node:path';
import Sqlite, { type Database } from 'better-sqlite3';
import { InputError } from '../../../shared/input/problems.ts';
import { libraryFolder } from '../library.ts';
import { MIGRATIONS } from './migrations.ts';

const BUSY_TIMEOUT_MS = 10_000;

export const notesPath = (): string => join(libraryFolder(), 'notes.sqlite');

/** Changes whenever the file is written or replaced. */
export function notesRevision(): string {
  const stats = statSync(notesPath(), { throwIfNoEntry: false, bigint: true });
  return `${stats?.ino} ${stats?.size} ${stats?.ctimeNs}`;
}

export class NotesDatabase {
  readonly path = notesPath();
  private readonly database: Database;

  constructor() {
    // SQLite would make it readable by everyone.
    closeSync(openSync(this.path, 'a', 0o600));
    this.database = this.guarded(() => new Sqlite(this.path, { timeout: BUSY_TIMEOUT_MS }));
    try {
      this.read((database) => database.exec('PRAGMA synchronous = FULL; PRAGMA trusted_schema = OFF'));
      if (this.version() !== MIGRATIONS.length) this.write(() => this.migrate());
    } catch (error) {
      this.close();
      throw error;
    }
  }

  setting(name: 'author'): string | undefined {
    const select = 'SELECT value FROM settings WHERE name = ?';
    return this.read((database) => database.prepare(select).pluck().get(name) as string | undefined);
  }

  setSetting(name: 'author', value: string): void {
    this.write((database) => database.prepare('REPLACE INTO settings VALUES (?, ?)').run(name, value));
  }

  read<T>(action: (database: Database) => T): T {
    return this.guarded(() => action(this.database));
  }

  /** On the disk when it returns, whole or not at all. */
  write<T>(action: (database: Database) => T): T {
    return this.guarded(() => this.database.transaction(() => action(this.database)).immediate());
  }

  close(): void {
    this.database.close();
  }

  private version(): number {
    return this.read((database) => database.pragma('user_version', { simple: true }) as number);
  }

  private migrate(): void {
    const version = this.version();
    if (version > MIGRATIONS.length)
      throw new InputError(`the notes in ${this.path} are from a newer Stillframe. Update this one.`);
    for (const migrate of MIGRATIONS.slice(version)) migrate(this.database);
    this.database.pragma(`user_version = ${MIGRATIONS.length}`);
  }

  private guarded<T>(action: () => T): T {
    try {
      return action();
    } catch (error) {
      if (!(error instanceof Sqlite.SqliteError)) throw error;
      const advice = /^SQLITE_(CORRUPT|NOTADB)/.test(error.code)
        ? 'Restore that file from a backup, or move it away to start afresh.'
        : 'Check that its disk has room and may be written.';
      throw new InputError(`the notes in ${this.path} cannot be used: ${error.message}. ${advice}`);
    }
  }
}
