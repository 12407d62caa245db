// Notes are the user's work. They name what they are about, so they outlast any one analysis.
import { baseName, formatLocation, plural } from '../text/format.ts';
import type { SourceLocation } from '../source/location.ts';

export const MAX_NOTE_CHARACTERS = 1_000_000;
export const MAX_AUTHOR_CHARACTERS = 200;
/** Of the meaning of `edits`. */
export const NOTES_VERSION = 2;

/**
 * `type`, `source` and `module` are rows of a census, a `path` a node of the retained tree, a `set` a retainer set,
 * and a `binary` a loaded program or library. A `range` with a name is a pause, a span or an event.
 */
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
  'band',
  'binary',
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

type BandNames = Pick<Anchor, 'id' | 'module' | 'location'> & { name: string };

export function bandAnchor({ name, id, module, location }: BandNames): Anchor {
  return { ...WHOLE_TRACE, kind: 'band', names: [name], id, module, location };
}

export function binaryAnchor({ name }: { name: string }): Anchor {
  return { ...WHOLE_TRACE, kind: 'binary', names: [name] };
}

/** With the names that the analysis has now. Symbols may have come since, or it may be from a redacted copy. */
export function presentAnchor(note: { anchor: Anchor; placement: { anchor?: Anchor } }): Anchor {
  return note.placement.anchor ?? note.anchor;
}

export interface NoteDraft {
  /** Markdown. */
  text: string;
  anchor: Anchor;
  /** The window's state when it was written, as JSON. */
  view: string | null;
  /** The note that starts the conversation. */
  replyTo?: string | null;
}

export interface Note extends NoteDraft {
  id: string;
  author: string;
  /** Times are in ISO 8601. */
  created: string;
  editor: string;
  edited: string;
  /** The runs of edits that led to the text, and how far each had got. It tells a newer text from a rival one. */
  edits: Record<string, number>;
  /** The note that this is another version of. */
  rivalOf: string | null;
  replyTo: string | null;
}

/** The id that all versions of a note have in common. */
export const familyOf = ({ id, rivalOf }: Note): string => rivalOf ?? id;

export const replyOn = (note: Note): Omit<NoteDraft, 'text'> => ({
  anchor: note.anchor,
  view: note.view,
  replyTo: note.replyTo ?? familyOf(note),
});

export interface MergeReport {
  added: number;
  updated: number;
  /** Notes that now have another version. */
  rivals: number;
  /** The other copy names its snapshot by a sample alone. */
  isUnproven?: boolean;
}

export const hasChanges = ({ added, updated, rivals }: MergeReport): boolean => added + updated + rivals > 0;

/** A shared trace has notes that its original lacks. */
export interface MergeOffer {
  /** Where the original was last seen, if that is known. */
  file: string | null;
}

export const originalName = ({ file }: MergeOffer): string =>
  file === null ? 'the original' : baseName(file);

export const offerSentence = (offer: MergeOffer): string =>
  `This copy has notes or edits that ${originalName(offer)} lacks.`;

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
  band: 'Band',
  binary: 'Module',
};

const seconds = (nanoseconds: number): string => `${Number((nanoseconds / 1e9).toFixed(6))} s`;

/** `Type Map.Bin`, `Line Cache.hs:20`. */
export function anchorTitle({ kind, names, id, location, range }: Anchor): string {
  return [
    !(kind === 'range' && names.length > 0) && KIND_NAMES[kind],
    names.at(-1),
    kind === 'object' && id,
    kind === 'line' && location && formatLocation(location),
    range && [...new Set([range.start, range.end].map(seconds))].join(' to '),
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

const UNPROVEN =
  'That copy names its snapshot only by a sample, so it could be of a nearly identical dump: check that the notes fit.';

export function mergeSentence({ added, updated, rivals, isUnproven }: MergeReport): string {
  const parts = [
    added > 0 && `${plural(added, 'new note')} came in.`,
    updated > 0 && `${plural(updated, 'note')} got a newer text.`,
    rivals > 0 && `${plural(rivals, 'note')} got another version, and every text is kept.`,
  ].filter(Boolean);
  if (parts.length === 0) return 'Nothing new: its notes are all here already.';
  return [...parts, ...(isUnproven ? [UNPROVEN] : [])].join(' ');
}

export const RIVAL_HINT = 'Two copies of a note had different texts. This is the other one.';
export const UNPROVEN_HINT =
  'Some of these notes were matched to this file by samples alone, so they could be about a nearly identical dump.';
export const GONE_HINT = 'What this note is about is not in the present analysis.';
