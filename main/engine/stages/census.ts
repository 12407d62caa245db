import { tallySites } from '../../analysis/census.ts';
import { type Heap, ROOT } from '../../models/heap.ts';
import type { ThreadRecord } from '../../models/stacks.ts';
import type { StageResult } from '../../store/trace-file.ts';
import { requireRoomFor } from '../room.ts';
import { begin, type StageContext } from './context.ts';

function objectsOfThreads({ sites, site, address }: Heap, records: ThreadRecord[]): Int32Array {
  const isThread = Uint8Array.from(sites, ({ category }) => Number(category === 'thread'));
  const objects = new Map<number, number>();
  for (let object = 0; object < site.length; object++)
    if (isThread[site[object]]) objects.set(address[object], object);
  return Int32Array.from(records, (thread) => objects.get(thread.address) ?? ROOT);
}

export function censusStage(context: StageContext): StageResult {
  const size = context.input.snapshot.heapSize?.();
  if (size) requireRoomFor(size);
  const heap = context.input.snapshot.readHeap?.(context.onProgress);
  if (!heap) return {};
  begin(context, 'Storing the heap');
  const { sites, labelNames, traits, waits, isComplete, warnings, ...columns } = heap;
  return {
    rows: {
      heap: [{ isComplete, traits }],
      waits,
      sites,
      siteTallies: tallySites(sites.length, heap.site, heap.size),
    },
    columns: {
      pathExceptions: new Int32Array(0),
      privateLabels: new Int32Array(0),
      ...columns,
      labelWords: labelNames.words,
      labelEnds: labelNames.ends,
      threadObject: objectsOfThreads(heap, context.trace().rows('threads')),
    },
    warnings,
  };
}
