import type { CensusRow } from './heap.ts';
import type { Band } from './timeline.ts';

/** From a timeline's bands to the heap of the snapshot that it is attached to. */
export interface BandQueries {
  /** By its `id` or its number, with its figures for the whole run. Needs `timeline`. */
  findBand(key: string | number): Band | null;
  /** For each band, the row of the census that has its objects, with their figures alone. Null for none. Needs `census` too. */
  bandObjects(bands: number[]): (CensusRow | null)[];
}
