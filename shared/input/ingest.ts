/** Which methods may find a native frame's caller. */
export const UNWINDERS = ['auto', 'tables', 'intervals', 'frame-pointer'] as const;
export type Unwinder = (typeof UNWINDERS)[number];

/** A snapshot to open, and where to look for the files that it refers to. All paths are absolute. */
export interface OpenRequest {
  file: string;
  exe?: string;
  sysroot?: string;
  debugDirs?: string[];
  /** Where to look for source maps, besides the input's own folder. */
  sourceDirs?: string[];
  /** A log of the same run, which becomes the snapshot's timeline. */
  eventlog?: string;
  unwinder?: Unwinder;
  /** Which of several dumps in the file, from 1. */
  dump?: number;
  /** Only return addresses are wanted, so no unwind rule is kept. */
  lite?: boolean;
}

/** The parts of an analysis, in the order they are stored. Each is stored whole or not at all. */
export const STAGES = [
  'threads',
  'timeline',
  'census',
  'dominators',
  'paths',
  'waits',
  'findings',
  'sets',
] as const;
export type Stage = (typeof STAGES)[number];

/** Where an input's plain bytes are, and how to know them again. */
export interface ContentMark {
  /** As the user gave it. */
  file: string;
  /** If that is compressed or encoded, the name of its plain copy in the library. */
  copy: string | null;
  size: number;
  modifiedMs: number;
  /** Two hashes: of samples from all over it, and of its ends alone. */
  sample: string;
  ends: string;
}

/** What notes go by. */
export interface TraceIdentity {
  /** Of the input's content. That of a large file is provisional, and the notes know what it stands for. */
  fingerprint: string;
  /** For a shared trace, that of the snapshot that it was made from. Otherwise null. */
  original: string | null;
  content: ContentMark;
  /** Its analysis depends on the source folders, through the source maps in them. */
  takesSourceMaps?: boolean;
}

export interface Progress {
  /** What is being done, for people: "Tracing the heap". */
  phase: string;
  /** From 0 to 1, or null when the end is not known. */
  fraction: number | null;
  /** How much has been done: "4,200,000 objects". */
  detail?: string;
}

export type ReportProgress = (progress: Progress) => void;
