// Divides a long recording among threads.
import { firstIndex } from '../../../shared/util/binary-search.ts';
import type { Workers } from '../../parallel/workers.ts';
import type { Part } from './sample-part.ts';
import type { Survey } from './survey.ts';

/** A worker starts, reads unwind tables and compiles for about as long as it takes to unwind this much. */
const LEAST_PART_BYTES = 256 * 2 ** 20;

/** In the file's order, and of about one size. There is at least one. */
export function partsOf({ header: { start, end }, cuts }: Survey, workers: Workers): Part[] {
  const count = workers.partsFor(end - start, LEAST_PART_BYTES);
  const starts = new Set([start]);
  for (let part = 1; part < count; part++) {
    const even = start + ((end - start) * part) / count;
    starts.add(cuts.at(firstIndex(cuts.length, (at) => cuts[at] >= even)) ?? start);
  }
  return [...starts].map((own, at, all) => ({ start: own, end: all.at(at + 1) ?? end }));
}
