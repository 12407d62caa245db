// Go's runtime in a dump of a process.
import type { ReportProgress } from '../../../shared/input/ingest.ts';
import { InputError, type Problem } from '../../../shared/input/problems.ts';
import { lazy } from '../../../shared/util/lazy.ts';
import { PF_W } from '../../debuginfo/elf.ts';
import { fromDumpedElf } from '../../target/locate-modules.ts';
import type { Target } from '../../target/target.ts';
import type { ProcessHeap } from '../process-heap.ts';
import type { DumpedMemory, ProcessReader } from '../runtime.ts';
import { type GoHeap, openHeap, traceHeap } from './heap/heap.ts';
import { type GoProcess, readGoProcess } from './process.ts';
import { readThreads } from './threads.ts';
import { readWaits } from './waits.ts';

const BUILD_INFO = Buffer.from('\xff Go buildinf:', 'latin1');

/** A Go program has a note of Go's. If it was linked without a build ID, its data starts with the build's details. */
function isGoProgram({ holdsHeap, memory, modules }: DumpedMemory): boolean {
  const start = modules.find(({ isExecutable }) => isExecutable)?.start;
  if (!holdsHeap || start === undefined) return false;
  const isMarked = fromDumpedElf(memory, start, (elf) => {
    const { loads } = elf;
    const head = Buffer.alloc(BUILD_INFO.length);
    return (
      elf.notes().some(({ owner }) => owner === 'Go') ||
      loads.some(({ flags, address }) => {
        if (flags & PF_W) memory.readInto(head, start + address - loads[0].address + loads[0].fileOffset);
        return head.equals(BUILD_INFO);
      })
    );
  });
  return isMarked === true;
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
      readHeap(heap, onProgress) {
        const go = goHeap();
        if (go) readHeap(go, heap, onProgress);
      },
    };
  },
};
