// Which notes belong to which content. `main/engine/notes/identity.ts` explains the fingerprints.
import type { NotesDatabase } from './database.ts';

/** What has notes or was exported: enough to know it again at the start of a longer file. */
export interface KnownContent {
  fingerprint: string;
  /** Where it was last seen. */
  file: string;
  size: number;
  ends: string;
}

/**
 * Says of some notes that they are from a library of version 1, that their anchors and views may have names which
 * a trace hides, or that only a sample tied them to their file.
 */
type Mark = 'version-1' | 'private-names' | 'unproven';

export class Catalogue {
  private readonly database: NotesDatabase;

  constructor(database: NotesDatabase) {
    this.database = database;
  }

  /** The fingerprint that a provisional one has turned out to be, or else itself. */
  resolve(name: string): string {
    return this.column('SELECT fingerprint FROM aliases WHERE name = ?', name).at(0) ?? name;
  }

  /** The notes must have been moved. */
  rename(name: string, fingerprint: string): void {
    this.run('REPLACE INTO aliases VALUES (?, ?)', name, fingerprint);
    this.run('UPDATE OR REPLACE contents SET fingerprint = ? WHERE fingerprint = ?', fingerprint, name);
    this.run('UPDATE OR REPLACE heirs SET heir = ? WHERE heir = ?', fingerprint, name);
    this.run('UPDATE OR REPLACE heirs SET earlier = ? WHERE earlier = ?', fingerprint, name);
  }

  /** Those that start so, and have or had notes or were exported. */
  fingerprintsFrom(start: string): string[] {
    const all = 'SELECT fingerprint FROM notes UNION SELECT fingerprint FROM contents';
    return this.column(`SELECT fingerprint FROM (${all}) WHERE instr(fingerprint, ?) = 1`, start);
  }

  /** The longest first. */
  contents(): KnownContent[] {
    const select = 'SELECT * FROM contents ORDER BY size DESC';
    return this.database.read((database) => database.prepare(select).all() as KnownContent[]);
  }

  addContent({ fingerprint, file, size, ends }: KnownContent): void {
    const upsert = `INSERT INTO contents VALUES (?, ?, ?, ?)
      ON CONFLICT DO UPDATE SET file = excluded.file WHERE file <> excluded.file`;
    this.run(upsert, this.resolve(fingerprint), file, size, ends);
  }

  /** Those whose notes are `heir`'s too. */
  earlierThan(heir: string): string[] {
    return this.column('SELECT earlier FROM heirs WHERE heir = ? ORDER BY rowid', heir);
  }

  heirsOf(earlier: string): string[] {
    return this.column('SELECT heir FROM heirs WHERE earlier = ? ORDER BY rowid', earlier);
  }

  addHeir(heir: string, earlier: string): void {
    this.run('INSERT OR IGNORE INTO heirs VALUES (?, ?)', heir, earlier);
  }

  marked(mark: Mark): string[] {
    return this.column('SELECT fingerprint FROM marks WHERE mark = ?', mark);
  }

  mark(fingerprint: string, mark: Mark): void {
    this.run('INSERT OR IGNORE INTO marks VALUES (?, ?)', fingerprint, mark);
  }

  private column(select: string, value: string): string[] {
    return this.database.read((database) => database.prepare(select).pluck().all(value) as string[]);
  }

  private run(statement: string, ...values: (string | number)[]): void {
    this.database.write((database) => database.prepare(statement).run(...values));
  }
}
