import { formatBytes } from '../../../shared/text/format.ts';
import { lazy } from '../../../shared/util/lazy.ts';
import type { Snapshot } from '../../models/snapshot.ts';
import { Workers } from '../../parallel/workers.ts';
import { withOriginalFrames } from '../common/profile/original-frames.ts';
import type { Input } from '../format.ts';
import { noThreads, readAllocations } from './allocations.ts';
import { v8Contents } from './contents.ts';
import { readHeap } from './heap.ts';
import { declaredSize } from './records.ts';
import { readHeader } from './sections.ts';

/** Less is read before a worker has started and compiled its code. */
const MIN_BYTES_FOR_WORKER = 2 ** 24;

export function open({ file, findOriginals }: Input): Snapshot {
  const header = lazy(() => readHeader(file));
  const worthwhile = (workers?: Workers): Workers =>
    workers && workers.partsFor(file.size, MIN_BYTES_FOR_WORKER) > 1 ? workers : new Workers();
  return {
    dependencies: [],
    describe() {
      const { extraBytes } = header();
      const extra = extraBytes > 0 ? [`${formatBytes(extraBytes)} of native memory outside any object`] : [];
      return { facts: ['V8 heap snapshot', ...extra], warnings: [] };
    },
    readThreads: async (onProgress, workers) =>
      header().hasAllocationStacks
        ? withOriginalFrames(
            await readAllocations(file, header(), onProgress, worthwhile(workers)),
            findOriginals,
          )
        : noThreads(),
    readHeap: (onProgress, workers) =>
      readHeap(file, header(), onProgress, worthwhile(workers), findOriginals),
    heapSize: () => declaredSize(header(), file.size),
    contents: (stored) => v8Contents(file, stored),
    close() {},
  };
}
