// Notes are the user's work. They name what they are about, so they outlast any one analysis.
import { formatLocation, plural } from './format.ts';
import type { SourceLocation } from './source.ts';

export const MAX_NOTE_CHARACTERS = 1_000_000;
export const MAX_AUTHOR_CHARACTERS = 200;

/** `type`, `source` and `module` are rows of a census, a `path` a node of the retained tree, a `set` a retainer set. */
export const ANCHOR_KINDS = [
  'trace',
  'range',
  'line',
  'thread',
  'frame',
  'type',
  'source',
  'module',
  'object',
  'path',
  'set',
] as const;
export type AnchorKind = (typeof ANCHOR_KINDS)[number];

export interface Anchor {
  kind: AnchorKind;
  /** What it was called when the note was written. For a `path`, each step from the root. */
  names: string[];
  /** What better symbols do not change: a thread's kind and id, a frame's address, a member object's id. */
  id: string | null;
  module: string | null;
  location: SourceLocation | null;
  /** In nanoseconds. */
  range: { start: number; end: number } | null;
}

export const WHOLE_TRACE: Anchor = {
  kind: 'trace',
  names: [],
  id: null,
  module: null,
  location: null,
  range: null,
};

export interface NoteDraft {
  /** Markdown. */
  text: string;
  anchor: Anchor;
  /** The window's state when it was written, as JSON. */
  view: string | null;
}

export interface Note extends NoteDraft {
  id: string;
  author: string;
  /** Times are in ISO 8601. */
  created: string;
  editor: string;
  edited: string;
  /** How many edits each copy of the notes has made to the text. It tells a newer text from a rival one. */
  edits: Record<string, number>;
  /** The note that this is a rival text of. */
  rivalOf: string | null;
}

export interface MergeReport {
  added: number;
  updated: number;
  /** Notes that both sides edited. Each now has both texts. */
  rivals: number;
}

const KIND_NAMES: Record<AnchorKind, string> = {
  trace: 'Whole trace',
  range: 'Time',
  line: 'Line',
  thread: '',
  frame: 'Frame',
  type: 'Type',
  source: 'Built by',
  module: 'Module',
  object: 'Object',
  path: 'Path to',
  set: 'Held by',
};

const seconds = (nanoseconds: number): string => `${Number((nanoseconds / 1e9).toFixed(6))} s`;

/** `Type Map.Bin`, `Line Cache.hs:20`. */
export function anchorTitle({ kind, names, id, location, range }: Anchor): string {
  return [
    KIND_NAMES[kind],
    names.at(-1),
    kind === 'object' && id,
    kind === 'line' && location && formatLocation(location),
    range && `${seconds(range.start)} to ${seconds(range.end)}`,
  ]
    .filter(Boolean)
    .join(' ');
}

/** `2027-01-02 09:30 UTC`: the same for sender and receiver. */
const noteTime = (time: string): string => `${time.slice(0, 16).replace('T', ' ')} UTC`;

/** Who wrote it and when, and who else changed it. */
export function byline({ author, created, editor, edited }: Note): string {
  const written = `${author}, ${noteTime(created)}`;
  return editor === author ? written : `${written}; edited by ${editor}, ${noteTime(edited)}`;
}

export function mergeSentence({ added, updated, rivals }: MergeReport): string {
  const parts = [
    added > 0 && `${plural(added, 'new note')} came in.`,
    updated > 0 && `${plural(updated, 'note')} got a newer text.`,
    rivals > 0 && `Both sides had edited ${plural(rivals, 'note')}, and both texts are kept.`,
  ];
  return parts.filter(Boolean).join(' ') || 'Nothing new: its notes are all here already.';
}

export const RIVAL_HINT = 'Both sides edited a note. This is the other text.';
export const GONE_HINT = 'What this note is about is not in the present analysis.';
