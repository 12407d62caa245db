/** What a shared trace holds besides structure, sizes, names of code, notes and the source around them. */
export interface Sharing {
  /** Previews of objects, keys, messages and markers. */
  withValues: boolean;
  /** Every source file that the trace names and that can be found. */
  withSource: boolean;
}

/** What would leave the machine. */
export interface SharePreview {
  threads: number;
  /** The names that the program gave its threads, as they leave; at most 200. */
  threadLabels: string[];
  threadLabelCount: number;
  objects: number;
  samples: number;
  events: number;
  notes: number;
  authors: string[];
  /** With the lines that go, or null for the whole file. */
  sources: { file: string; lines: [first: number, last: number][] | null }[];
  /** Whether `withValues` would add anything. */
  hasValues: boolean;
}

export interface SharingQueries {
  sharePreview(sharing: Sharing): SharePreview;
  /** All notes as one document to paste elsewhere, with names as exports have them. */
  notesMarkdown(): string;
}
