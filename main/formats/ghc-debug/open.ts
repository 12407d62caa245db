import { lazy } from '../../../shared/util/lazy.ts';
import type { Snapshot } from '../../models/snapshot.ts';
import { type FrameRecord, StackBuilder, type ThreadDump } from '../../models/stacks.ts';
import { nameBands } from '../../runtimes/ghc/band-names.ts';
import { ghcContents } from '../../runtimes/ghc/contents.ts';
import { ProcessHeap } from '../../runtimes/process-heap.ts';
import { traceHeap } from '../../runtimes/ghc/heap-tracer.ts';
import type { GhcProcess } from '../../runtimes/ghc/process.ts';
import { type NativeCalls, readThreads } from '../../runtimes/ghc/threads.ts';
import type { Input } from '../format.ts';
import { readSnapshotProcess } from './process.ts';

const NO_NATIVE_CALLS: NativeCalls = { nativePart: () => null, locationAt: () => null };

function threadDump(process: GhcProcess): ThreadDump {
  const frames: FrameRecord[] = [];
  const stacks = new StackBuilder();
  const threads = readThreads(process, frames, stacks, NO_NATIVE_CALLS);
  return { frames, stacks: stacks.build(), threads, crash: null, modules: [], warnings: [] };
}

export function open({ file }: Input): Snapshot {
  const process = lazy(() => readSnapshotProcess(file));
  return {
    describe: () => ({ facts: ['ghc-debug snapshot', ...process().facts], warnings: process().warnings }),
    readHeap(onProgress) {
      const heap = new ProcessHeap();
      traceHeap(process(), heap, onProgress);
      return heap.finish();
    },
    nameBands: (bands) => nameBands(process(), bands),
    contents: (stored, source) => ghcContents(process(), stored, source),
    readThreads: () => threadDump(process()),
    dependencies: [],
    close: () => {},
  };
}
