import {
  familyOf,
  MAX_NOTE_CHARACTERS,
  type MergeReport,
  type Note,
  type NoteDraft,
} from '../../../shared/notes/notes.ts';
import { InputError } from '../../../shared/input/problems.ts';
import { Catalogue } from './catalogue.ts';
import type { NotesDatabase } from './database.ts';
import { EditRuns, firstHistory, newId, replaces } from './history.ts';
import { changesBetween, kept, type KeptNote, merged } from './merge.ts';
import { inReadingOrder } from './order.ts';

type NoteRow = Omit<KeptNote, 'anchor' | 'edits' | 'isDeleted'> & {
  anchor: string;
  edits: string;
  isDeleted: number;
};

const SELECT = `SELECT id, text, anchor, view, author, created, editor, edited, edits, rival_of AS rivalOf,
  reply_to AS replyTo, is_deleted AS isDeleted, toggled FROM notes WHERE fingerprint = ?`;
const SAVE = `INSERT INTO notes VALUES (:fingerprint, :id, :text, :anchor, :view, :author, :created, :editor,
  :edited, :edits, :rivalOf, :isDeleted, :replyTo, :toggled) ON CONFLICT DO UPDATE SET text = :text,
  editor = :editor, edited = :edited, edits = :edits, is_deleted = :isDeleted, toggled = :toggled`;

const noteOf = (row: NoteRow): KeptNote => ({
  ...row,
  anchor: JSON.parse(row.anchor) as Note['anchor'],
  edits: JSON.parse(row.edits) as Note['edits'],
  isDeleted: row.isDeleted === 1,
});

const onShow = (notes: KeptNote[]): Note[] =>
  notes.flatMap(({ isDeleted, toggled, ...note }) => (void toggled, isDeleted ? [] : [note]));

/** The notes on one input. Any number of processes may use them at once. */
export class Notebook {
  private readonly database: NotesDatabase;
  private readonly name: string;
  private readonly runs: EditRuns;

  /** A writer that saves each keystroke passes the same `runs` every time. */
  constructor(database: NotesDatabase, fingerprint: string, runs = new EditRuns()) {
    this.database = database;
    this.name = fingerprint;
    this.runs = runs;
  }

  /** Asked for each time, since another process may find out what a provisional one is. */
  get fingerprint(): string {
    return new Catalogue(this.database).resolve(this.name);
  }

  list(): Note[] {
    return inReadingOrder(onShow(this.everything()));
  }

  /** With the deleted ones, oldest first. */
  everything(): KeptNote[] {
    const select = `${SELECT} ORDER BY created, rowid`;
    const rows = this.database.read((database) =>
      database.transaction(() => database.prepare(select).all(this.fingerprint))(),
    );
    return (rows as NoteRow[]).map(noteOf);
  }

  add({ text, anchor, view, replyTo = null }: NoteDraft, author: string): Note {
    const [id, now] = [newId(), new Date().toISOString()];
    const signed = { author, created: now, editor: author, edited: now, edits: firstHistory(id) };
    const note = { id, text, anchor, view, ...signed, rivalOf: null, replyTo };
    this.database.write(() => this.save(kept(note)));
    this.runs.begin(`${this.name} ${id}`, note);
    return note;
  }

  /** `seen` is the text that the editor last saw. If it has changed since, that text is kept as another version. */
  edit(id: string, text: string, editor: string, seen?: string): void {
    this.database.write(() => {
      const key = `${this.name} ${id}`;
      const [stored, written] = [this.find(id), this.runs.lastWritten(key)];
      // A backup that was restored under an open editor may lack the note.
      const note = stored ?? written ?? this.required(id);
      if (stored?.text === text) return;
      const base = seen === undefined ? note : [stored, written].find((one) => one?.text === seen);
      const edits = base?.edits ?? firstHistory(familyOf(note));
      const edit = this.runs.stamp(key, { ...note, text, editor, edited: new Date().toISOString(), edits });
      this.save(kept(edit));
      if (stored && !replaces(edit.edits, stored.edits)) this.take([stored]);
    });
  }

  setDeleted(id: string, isDeleted: boolean): void {
    this.database.write(() => {
      const note = this.required(id);
      // Always later than the last time, whatever the clock has done.
      const toggled = new Date(Math.max(Date.now(), (Date.parse(note.toggled) || 0) + 1)).toISOString();
      this.save({ ...note, isDeleted, toggled });
    });
  }

  /** Brings in another copy's notes. It removes only texts that were written over, and doing it again changes nothing. */
  merge(incoming: Note[]): MergeReport {
    return this.take(incoming.map(kept));
  }

  /** What `merge` would report. */
  tryMerge(incoming: Note[]): MergeReport {
    const ours = this.everything();
    return changesBetween(onShow(ours), onShow(merged(ours, incoming.map(kept))));
  }

  /** Merges notes of the same user, whose deletions count too. */
  take(incoming: KeptNote[]): MergeReport {
    if (incoming.length === 0) return changesBetween([], []);
    return this.database.write(() => {
      const before = this.everything();
      const after = merged(before, incoming);
      const [unchanged, ids] = [new Set(before), new Set(after.map(({ id }) => id))];
      for (const { id } of before) if (!ids.has(id)) this.erase(id);
      for (const note of after) if (!unchanged.has(note)) this.save(note);
      return changesBetween(onShow(before), onShow(after));
    });
  }

  /** From now on, this notebook is the one with that fingerprint. */
  moveTo(fingerprint: string): void {
    this.database.write(() => {
      const [from, notes] = [this.fingerprint, this.everything()];
      if (from === fingerprint) return;
      new Notebook(this.database, fingerprint).take(notes);
      for (const { id } of notes) this.erase(id);
      new Catalogue(this.database).rename(from, fingerprint);
    });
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

  private erase(id: string): void {
    const erase = 'DELETE FROM notes WHERE fingerprint = ? AND id = ?';
    this.database.read((database) => database.prepare(erase).run(this.fingerprint, id));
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
