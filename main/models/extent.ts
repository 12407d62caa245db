/** A stretch of memory, or of a file. */
export interface Extent {
  start: number;
  bytes: number;
}
