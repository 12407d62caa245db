// What becomes of a note when another copy of it arrives. No text is ever lost.
import { hash } from 'node:crypto';
import type { Note } from '../../../shared/notes.ts';

export interface KeptNote extends Note {
  /** A deleted note is kept, so that an older copy does not bring it back, and so that it can be restored. */
  isDeleted: boolean;
}

type Edits = Note['edits'];

const countIn = (edits: Edits, copy: string): number => (Object.hasOwn(edits, copy) ? edits[copy] : 0);

const hasSeen = (one: Edits, other: Edits): boolean =>
  Object.entries(other).every(([copy, count]) => countIn(one, copy) >= count);

const joined = (one: Edits, other: Edits): Edits =>
  Object.fromEntries(
    Object.keys({ ...one, ...other }).map((copy) => [
      copy,
      Math.max(countIn(one, copy), countIn(other, copy)),
    ]),
  );

/** A note of its own for a text that lost its place. Both sides give it the same id. */
export function rivalOf({ id, text, editor, edited, anchor, view }: Note): KeptNote {
  return {
    id: hash('sha256', `${id}\0${text}`).slice(0, 16),
    text,
    anchor,
    view,
    author: editor,
    created: edited,
    editor,
    edited,
    edits: {},
    rivalOf: id,
    isDeleted: false,
  };
}

/** The anchor and view stay ours: a shared copy has them with private names taken out. */
export function mergeNote(ours: KeptNote, theirs: Note): { note: KeptNote; rival: KeptNote | null } {
  const [weSaw, theySaw] = [hasSeen(ours.edits, theirs.edits), hasSeen(theirs.edits, ours.edits)];
  const note = { ...ours, edits: joined(ours.edits, theirs.edits) };
  if (ours.text === theirs.text || (weSaw && !theySaw)) return { note, rival: null };
  const { text, editor, edited } = theirs;
  if (theySaw && !weSaw) return { note: { ...note, text, editor, edited, isDeleted: false }, rival: null };
  return { note, rival: rivalOf({ ...ours, text, editor, edited }) };
}
