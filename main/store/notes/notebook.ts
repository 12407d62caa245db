import { randomBytes } from 'node:crypto';
import { MAX_NOTE_CHARACTERS, type MergeReport, type Note, type NoteDraft } from '../../../shared/notes.ts';
import { InputError } from '../../../shared/problems.ts';
import type { NotesDatabase } from './database.ts';
import { type KeptNote, mergeNote, rivalOf } from './merge.ts';

type NoteRow = Omit<Note, 'anchor' | 'edits'> & { anchor: string; edits: string; isDeleted: number };

const SELECT = `SELECT id, text, anchor, view, author, created, editor, edited, edits, rival_of AS rivalOf,
  is_deleted AS isDeleted FROM notes WHERE fingerprint = ?`;
const SAVE = `INSERT INTO notes VALUES (:fingerprint, :id, :text, :anchor, :view, :author, :created, :editor,
  :edited, :edits, :rivalOf, :isDeleted) ON CONFLICT DO UPDATE SET text = :text, editor = :editor,
  edited = :edited, edits = :edits, is_deleted = :isDeleted`;

const newId = (): string => randomBytes(8).toString('hex');

const noteOf = (row: NoteRow): KeptNote => ({
  ...row,
  anchor: JSON.parse(row.anchor) as Note['anchor'],
  edits: JSON.parse(row.edits) as Note['edits'],
  isDeleted: row.isDeleted === 1,
});

/** The notes on one input. Any number of processes may use them at once. */
export class Notebook {
  private readonly database: NotesDatabase;
  private readonly fingerprint: string;

  constructor(database: NotesDatabase, fingerprint: string) {
    this.database = database;
    this.fingerprint = fingerprint;
  }

  /** Oldest first, with a rival text right after its note. */
  list(): Note[] {
    const rows = this.database.read((database) =>
      database.prepare(`${SELECT} ORDER BY created, rowid`).all(this.fingerprint),
    );
    const notes = (rows as NoteRow[])
      .map(noteOf)
      .flatMap(({ isDeleted, ...note }) => (isDeleted ? [] : [note]));
    return [...Map.groupBy(notes, (note) => note.rivalOf ?? note.id).values()].flatMap((same) =>
      same.sort((a, b) => Number(a.rivalOf !== null) - Number(b.rivalOf !== null)),
    );
  }

  /** Of deleted notes too. */
  idsStartingWith(start: string): string[] {
    const select = 'SELECT id FROM notes WHERE fingerprint = ? AND instr(id, ?) = 1';
    return this.database.read(
      (database) => database.prepare(select).pluck().all(this.fingerprint, start) as string[],
    );
  }

  add({ text, anchor, view }: NoteDraft, author: string): Note {
    const now = new Date().toISOString();
    return this.database.write(() => {
      const signed = { author, created: now, editor: author, edited: now, edits: { [this.copy()]: 1 } };
      const note = { id: newId(), text, anchor, view, ...signed, rivalOf: null };
      this.save({ ...note, isDeleted: false });
      return note;
    });
  }

  /** `replaces` is the text that the editor last saw. If it has changed since, that text is kept as a rival. */
  edit(id: string, text: string, editor: string, replaces?: string): void {
    this.database.write(() => {
      const note = this.required(id);
      if (note.text === text) return;
      if (replaces !== undefined && note.text !== replaces) this.keepRival(rivalOf(note));
      const copy = this.copy();
      const edits = { ...note.edits, [copy]: Math.min((note.edits[copy] ?? 0) + 1, Number.MAX_SAFE_INTEGER) };
      this.save({ ...note, text, editor, edited: new Date().toISOString(), edits, isDeleted: false });
    });
  }

  setDeleted(id: string, isDeleted: boolean): void {
    this.database.write(() => this.save({ ...this.required(id), isDeleted }));
  }

  /** Brings in another copy's notes. It never removes one, and doing it again changes nothing. */
  merge(incoming: Note[]): MergeReport {
    const report = { added: 0, updated: 0, rivals: 0 };
    if (incoming.length === 0) return report;
    this.database.write(() => {
      for (const theirs of incoming) {
        const ours = this.find(theirs.id);
        const { note, rival } = ours ? mergeNote(ours, theirs) : { note: theirs, rival: null };
        if (JSON.stringify(note) !== JSON.stringify(ours)) this.save({ isDeleted: false, ...note });
        if (!ours) report.added++;
        else if (ours.text !== note.text) report.updated++;
        if (rival && this.keepRival(rival)) report.rivals++;
      }
    });
    return report;
  }

  private keepRival(rival: KeptNote): boolean {
    const isNew = !this.find(rival.id);
    if (isNew) this.save(rival);
    return isNew;
  }

  /** Names this copy of the notes in their `edits`. It is random, so it says nothing of the user. */
  private copy(): string {
    const upsert = 'INSERT INTO traces VALUES (?, ?) ON CONFLICT DO UPDATE SET copy = copy RETURNING copy';
    return this.database.read(
      (database) => database.prepare(upsert).pluck().get(this.fingerprint, newId()) as string,
    );
  }

  private find(id: string): KeptNote | undefined {
    const row = this.database.read((database) =>
      database.prepare(`${SELECT} AND id = ?`).get(this.fingerprint, id),
    );
    return row ? noteOf(row as NoteRow) : undefined;
  }

  private required(id: string): KeptNote {
    const note = this.find(id);
    if (!note) throw new InputError(`it has no note ${id}.`);
    return note;
  }

  private save(note: KeptNote): void {
    if (note.text.length > MAX_NOTE_CHARACTERS)
      throw new InputError('a note can have at most a million characters.');
    const row: NoteRow = {
      ...note,
      anchor: JSON.stringify(note.anchor),
      edits: JSON.stringify(note.edits),
      isDeleted: Number(note.isDeleted),
    };
    this.database.read((database) => database.prepare(SAVE).run({ ...row, fingerprint: this.fingerprint }));
  }
}
