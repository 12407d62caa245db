// CPython in a dump of a process.
import { InputError } from '../../../shared/input/problems.ts';
import { lazy } from '../../../shared/util/lazy.ts';
import type { Target } from '../../target/target.ts';
import type { ProcessReader } from '../runtime.ts';
import { pythonContents } from './contents.ts';
import { isPythonHeap } from './heap/sites.ts';
import { traceHeap } from './heap/tracer.ts';
import { type PythonProcess, readPython } from './process.ts';
import { readPythonStacks } from './stacks.ts';
import { readTasks } from './threads/tasks.ts';

/** The stacks and malloc's heap open all the same. */
function readOrRefuse(target: Target): { process: PythonProcess | null; refusal?: string } {
  try {
    return { process: readPython(target) };
  } catch (error) {
    if (!(error instanceof InputError)) throw error;
    return { process: null, refusal: `Python’s objects are not shown: ${error.message}` };
  }
}

export const READER: ProcessReader = {
  recognises: () => true,
  attach(target, { holdsHeap }) {
    const python = lazy(() => readOrRefuse(target()));
    return {
      describe() {
        const { process } = python();
        return { facts: process ? [`Python 3.${process.objects.layout.minor}`] : [], warnings: [] };
      },
      readShadowStacks: (context) => readPythonStacks(target(), context, python().process),
      readThreads(native) {
        const { process } = python();
        return process && readTasks(process, native);
      },
      hasNoHeapWaits: true,
      ...(holdsHeap && {
        readHeap(heap, onProgress) {
          const { process, refusal } = python();
          if (refusal) heap.warnings.push({ message: refusal });
          if (!process) return;
          // The roots and sites of one collected heap have no place for those of another.
          if (heap.graph.objectCount === 0) traceHeap(process, heap, onProgress);
          else heap.gaps.push('Python’s objects are not read beside another runtime’s heap.');
        },
        contents(stored, earlier) {
          const process = isPythonHeap(stored) && python().process;
          return process ? pythonContents(process, stored) : earlier;
        },
      }),
    };
  },
};
