// Comparison by id, for runtimes in which an object keeps its id for life.
import { hasSorted, IntList, release } from '../../models/columns.ts';
import { ROOT } from '../../models/heap.ts';
import type { TraceData } from '../trace-data.ts';

const SAMPLE_SIZE = 4000;
/** Two runs of one program hand out much the same ids, so only near-perfect agreement tells them from one run. */
const MIN_AGREEMENT = 0.995;

const largestOf = (ids: Float64Array): number => ids.reduce((most, id) => Math.max(most, id), 0);

/** No file names its process. But in one process, an id that is in both heaps is the same kind of object in both. */
export function isEarlierOfSameProcess(earlier: TraceData, later: TraceData): boolean {
  const heaps = [earlier, later].map((data) => data.rows('heap').at(0));
  if (!heaps.every((heap) => heap?.traits.hasLastingIds && heap.isComplete)) return false;
  const [before, after] = [earlier.column('address'), later.column('address')];
  const sample = new Map<number, number>();
  for (let object = ROOT + 1; object < before.length; object += Math.ceil(before.length / SAMPLE_SIZE))
    sample.set(before[object], object);
  const lastId = largestOf(before);
  let [shared, alike] = [0, 0];
  after.forEach((id, object) => {
    const twin = id <= lastId ? sample.get(id) : undefined;
    if (twin === undefined) return;
    shared++;
    if (earlier.siteOf(twin).category === later.siteOf(object).category) alike++;
  });
  return shared > 0 && alike >= shared * MIN_AGREEMENT && largestOf(after) >= lastId;
}

/** In order, the objects of `later` that `earlier` does not have. */
export function newObjects(earlier: TraceData, later: TraceData): Int32Array {
  const known = earlier.file.column('address').sort();
  const lastId = known[known.length - 1];
  const found = new IntList();
  later.column('address').forEach((id, object) => {
    if (id > lastId || !hasSorted(known, id)) found.push(object);
  });
  release(known);
  return found.toColumn();
}
