// A text's history is a version vector: for each run of edits that led to it, how far that run had got.
// A run is named at random and known only to the memory of the process that makes it. The library's file gets
// copied and restored, so a name kept there would come to stand for two writers.
import { randomBytes } from 'node:crypto';
import type { Note } from '../../../shared/notes/notes.ts';

export type History = Note['edits'];

export const newId = (): string => randomBytes(8).toString('hex');

/** That of a note's first text. Every later one includes it. */
export const firstHistory = (family: string): History => ({ [family]: 1 });

const countIn = (history: History, run: string): number => (Object.hasOwn(history, run) ? history[run] : 0);

export const includes = (one: History, other: History): boolean =>
  Object.entries(other).every(([run, count]) => countIn(one, run) >= count);

/** Whether a text with the first history was written over one with the second. */
export const replaces = (one: History, other: History): boolean =>
  includes(one, other) && !includes(other, one);

export function joined(histories: History[]): History {
  const all = new Map<string, number>();
  for (const [run, count] of histories.flatMap((history) => Object.entries(history)))
    all.set(run, Math.max(count, all.get(run) ?? 0));
  return Object.fromEntries(all);
}

/** What one process last wrote in each note. Keystrokes that follow each other add one entry to a history. */
export class EditRuns {
  private readonly tips = new Map<string, { run: string; note: Note }>();

  lastWritten(key: string): Note | undefined {
    return this.tips.get(key)?.note;
  }

  begin(key: string, note: Note): void {
    this.tips.set(key, { run: newId(), note });
  }

  /** Counts an edit on top of `note.edits`. A run goes on only from its own end, so it never forks. */
  stamp(key: string, note: Note): Note {
    const tip = this.tips.get(key);
    const goesOn = tip && includes(tip.note.edits, note.edits) && includes(note.edits, tip.note.edits);
    const run = goesOn ? tip.run : newId();
    const stamped = { ...note, edits: { ...note.edits, [run]: countIn(note.edits, run) + 1 } };
    this.tips.set(key, { run, note: stamped });
    return stamped;
  }
}
