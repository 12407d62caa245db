import { formatBytes } from '../../../shared/text/format.ts';
import { lazy } from '../../../shared/util/lazy.ts';
import type { Snapshot } from '../../models/snapshot.ts';
import type { Input } from '../format.ts';
import { noThreads, readAllocations } from './allocations.ts';
import { v8Contents } from './contents.ts';
import { readHeap } from './heap.ts';
import { declaredSize } from './records.ts';
import { readHeader } from './sections.ts';

export function open({ file }: Input): Snapshot {
  const header = lazy(() => readHeader(file));
  return {
    dependencies: [],
    describe() {
      const { extraBytes } = header();
      const extra = extraBytes > 0 ? [`${formatBytes(extraBytes)} of native memory outside any object`] : [];
      return { facts: ['V8 heap snapshot', ...extra], warnings: [] };
    },
    readThreads: (onProgress) =>
      header().hasAllocationStacks ? readAllocations(file, header(), onProgress) : noThreads(),
    readHeap: (onProgress) => readHeap(file, header(), onProgress),
    heapSize: () => declaredSize(header(), file.size),
    contents: (stored) => v8Contents(file, stored),
    close() {},
  };
}
