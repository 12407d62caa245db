// What the window asks of the main process about notes, exports, SQL and values.
import type { ExportOrder } from '../exports/formats.ts';
import type { MergeOffer, MergeReport, Note, NoteDraft } from '../notes/notes.ts';
import type { SqlResult } from '../contract/sql.ts';
import type { SavedValue, ValueSearchState } from '../contract/values.ts';

export interface TabNotes {
  notes: Note[];
  author: string;
  offer: MergeOffer | null;
  /** Some could be a look-alike's. */
  hasUnproven: boolean;
}

/** The main process saves notes itself, so a slow query never keeps one from the disk. */
export interface NoteCommands {
  notes(tab: number): TabNotes;
  addNote(tab: number, draft: NoteDraft): Note;
  /** `replaces` is the text that the editor last saw. */
  editNote(tab: number, id: string, text: string, replaces: string): void;
  setNoteDeleted(tab: number, id: string, isDeleted: boolean): void;
  setAuthor(name: string): void;
  /** Asks for the copy that came back. Null if the user picks none. */
  mergeNotes(tab: number): Promise<MergeReport | null>;
  /** Takes up the `offer` that came with a shared trace's notes. */
  mergeIntoOriginal(tab: number): MergeReport;
  /** Shows the address, and opens it in the user's browser if they agree. */
  openLink(url: string): Promise<void>;
  copyText(text: string): void;
}

/** Each runs in a process of its own, and resolves to null if it is cancelled. */
export interface TaskCommands {
  /** Asks where to save. */
  exportTrace(tab: number, order: ExportOrder): Promise<{ file: string; bytes: number } | null>;
  cancelExport(tab: number): void;
  runSql(tab: number, query: string): Promise<SqlResult | null>;
  cancelSql(tab: number): void;
  /** Starts the search for this text, or goes on with it for a moment. Needs `paths`. */
  searchValues(tab: number, text: string): Promise<ValueSearchState | null>;
  cancelValueSearch(tab: number): void;
  /** Asks where to save. `cancelExport` cancels it. */
  saveValue(tab: number, object: number): Promise<(SavedValue & { file: string }) | null>;
}
