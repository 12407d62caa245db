// Go's runtime in a dump of a process.
import type { ReportProgress } from '../../../shared/input/ingest.ts';
import { InputError, type Problem } from '../../../shared/input/problems.ts';
import { lazy } from '../../../shared/util/lazy.ts';
import { fromDumpedElf } from '../../target/locate-modules.ts';
import type { Region } from '../../target/memory.ts';
import type { Target } from '../../target/target.ts';
import type { ProcessHeap } from '../process-heap.ts';
import type { DumpedMemory, ProcessReader } from '../runtime.ts';
import { type GoHeap, openHeap, traceHeap } from './heap/heap.ts';
import { type GoProcess, readGoProcess } from './process.ts';
import { readThreads } from './threads.ts';
import { goContents } from './values/contents.ts';
import { readWaits } from './waits.ts';

const BUILD_INFO = Buffer.from('\xff Go buildinf:', 'latin1');

/** An executable has no more mappings before its data. */
const MAX_MAPPINGS = 8;

/** Its data starts with the build's details. If C's linker made it, it has a note of Go's in its first page. */
function isGoProgram({ holdsHeap, memory, modules, regions }: DumpedMemory): boolean {
  if (!holdsHeap) return false;
  const start = modules.find(({ isExecutable }) => isExecutable)?.start ?? 0;
  const head = Buffer.alloc(BUILD_INFO.length);
  const startsData = (region: Region): boolean => {
    memory.readInto(head, region.start);
    return head.equals(BUILD_INFO);
  };
  return (
    fromDumpedElf(memory, start, (elf) => elf.notes().some(({ owner }) => owner === 'Go')) === true ||
    regions
      .values()
      .filter((region) => region.start >= start)
      .take(MAX_MAPPINGS)
      .some(startsData)
  );
}

/** What does not fit still has its native stacks. */
function attempt(target: Target): { process: GoProcess | null; warnings: Problem[] } {
  try {
    return { process: readGoProcess(target), warnings: [] };
  } catch (error) {
    if (!(error instanceof InputError)) throw error;
    return {
      process: null,
      warnings: [{ message: `Goroutines and Go’s heap are not read: ${error.message}` }],
    };
  }
}

function readHeap(go: GoHeap, heap: ProcessHeap, onProgress: ReportProgress): void {
  try {
    const objectAt = traceHeap(go, heap, onProgress);
    for (const wait of readWaits(go.process, objectAt, ({ address }) => objectAt(address)))
      heap.waits.push(wait);
  } catch (error) {
    if (!(error instanceof InputError) || heap.graph.objectCount > 0) throw error;
    heap.warnings.push({ message: `Go’s heap is not read: ${error.message}` });
    heap.isComplete = false;
  }
}

export const READER: ProcessReader = {
  recognises: isGoProgram,
  attach(target) {
    const found = lazy(() => attempt(target()));
    const goHeap = lazy(() => {
      const { process } = found();
      return process && openHeap(process);
    });
    return {
      describe() {
        const { process, warnings } = found();
        return { facts: process ? [process.version.replace('go', 'Go ')] : [], warnings };
      },
      readThreads(native) {
        const { process } = found();
        return process && readThreads(process, native);
      },
      contents(stored, earlier) {
        const go = goHeap();
        return go ? goContents(go, stored) : earlier;
      },
      readHeap(heap, onProgress) {
        const go = goHeap();
        if (go) readHeap(go, heap, onProgress);
      },
    };
  },
};
