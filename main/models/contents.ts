/** What objects hold, read from the original dump on demand. Objects are given by their addresses. */
export interface Contents {
  /** A short rendering of a value, or null if it has none. */
  preview(address: number): string | null;
}
