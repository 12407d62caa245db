import type { Finding, Sharing } from '../../shared/contract.ts';
import type { Note } from '../../shared/notes/notes.ts';

/** Some lines of a source file, or all of them. */
export interface SharedSource {
  file: string;
  module: string | null;
  unit: string | null;
  firstLine: number;
  text: string;
  isWhole: boolean;
}

export interface SharedOrigin extends Sharing {
  /** The fingerprint of the snapshot that it was made from. */
  original: string;
}

/** What a trace from someone else brings besides its models. */
export interface SharedTrace {
  origin: SharedOrigin;
  /** The fingerprints that earlier exports of the snapshot, or of the start of it, may have. */
  earlier: string[];
  /** What the notes' `edits` mean: 1 counted by library, 2 by run of edits. */
  notesVersion: number;
  notes(): Note[];
  sources(): SharedSource[];
  /** Those that were drawn from objects' contents, and so cannot be found again. */
  findings(): Finding[];
}
