import { tallySites } from '../../analysis/census.ts';
import { type Heap, ROOT } from '../../models/heap.ts';
import type { ThreadRecord } from '../../models/stacks.ts';
import type { StageResult } from '../../store/trace-file.ts';
import { begin, type StageContext } from './context.ts';

function objectsOfThreads({ sites, site, address }: Heap, records: ThreadRecord[]): Int32Array {
  const isThread = Uint8Array.from(sites, ({ category }) => Number(category === 'thread'));
  const objects = new Map<number, number>();
  for (let object = 0; object < site.length; object++)
    if (isThread[site[object]]) objects.set(address[object], object);
  return Int32Array.from(records, (thread) => objects.get(thread.address) ?? ROOT);
}

export function censusStage(context: StageContext): StageResult {
  const heap = context.input.snapshot.readHeap?.(context.onProgress);
  if (!heap) return {};
  begin(context, 'Storing the heap');
  const {
    sites,
    site,
    size,
    address,
    firstEdge,
    edgeTarget,
    edgeLabel,
    labelNames,
    waits,
    isComplete,
    warnings,
  } = heap;
  const threadObject = objectsOfThreads(heap, context.trace().rows('threads'));
  return {
    rows: {
      heap: [{ isComplete }],
      waits,
      sites,
      siteTallies: tallySites(sites.length, site, size),
      edgeLabels: labelNames.map((name) => ({ name })),
    },
    columns: { site, size, address, firstEdge, edgeTarget, edgeLabel, threadObject },
    warnings,
  };
}
