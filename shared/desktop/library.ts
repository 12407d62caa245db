/** What the library keeps of one input. All of it can be made again. */
export interface LibraryEntry {
  /** Where the input was. Null if its analysis never began. */
  file: string | null;
  bytes: number;
  /** Milliseconds since 1970. */
  usedMs: number;
  /** It is open somewhere, so it is not removed. */
  inUse: boolean;
}

export interface LibraryContents {
  folder: string;
  bytes: number;
  maxBytes: number;
  /** Used last first. */
  entries: LibraryEntry[];
}
