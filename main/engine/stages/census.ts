import { tallySites } from '../../analysis/census.ts';
import { objectsOfThreads } from '../../models/heap.ts';
import type { StageResult } from '../../store/trace-file.ts';
import { requireRoomFor } from '../room.ts';
import { begin, type StageContext } from './context.ts';

export async function censusStage(context: StageContext): Promise<StageResult> {
  const size = context.input.snapshot.heapSize?.();
  if (size) requireRoomFor(size);
  const heap = await context.input.snapshot.readHeap?.(context.onProgress, context.workers);
  if (!heap) return {};
  requireRoomFor({ objects: heap.site.length, references: heap.edgeTarget.length });
  begin(context, 'Storing the heap');
  const {
    sites,
    labelNames,
    traits,
    waits,
    isComplete,
    unreachable,
    memory,
    warnings,
    embeddedSources = [],
    ...columns
  } = heap;
  return {
    rows: {
      heap: [{ isComplete, traits, unreachable, memory }],
      waits,
      sites,
      siteSources: embeddedSources,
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
