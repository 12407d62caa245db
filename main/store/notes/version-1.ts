// Version 1 counted edits under a name that copies of a library had in common, so its counts cannot show that one
// text replaced another. They prove one thing only: a note with a single edit still has its first text.
import { hash } from 'node:crypto';
import type { Note } from '../../../shared/notes/notes.ts';
import { firstHistory } from './history.ts';

type OldNote = Pick<Note, 'id' | 'text' | 'edited' | 'edits' | 'rivalOf'>;

/** Gives each text a history of its own, the same in every library. */
export function fromVersion1<Old extends OldNote>(notes: Old[]): Old[] {
  const parents = new Map(notes.map(({ id, rivalOf }) => [id, rivalOf]));
  return notes.map((note) => {
    // A rival could have rivals of its own. A damaged file can make a ring of them.
    const chain = new Set([note.id]);
    for (let id = note.rivalOf; id && !chain.has(id); id = parents.get(id) ?? null) chain.add(id);
    const family = [...chain][chain.size - 1];

    const isFirst = family === note.id && String(Object.values(note.edits)) === '1';
    // Not of the text itself: a history outlasts its text, and must not give it away.
    const run = hash('sha256', `${note.edited} ${note.text.length}`).slice(0, 16);
    const edits = { ...firstHistory(family), ...(!isFirst && { [run]: 1 }) };
    return { ...note, edits, rivalOf: family === note.id ? null : family };
  });
}
