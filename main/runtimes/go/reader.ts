// Go's runtime in a dump of a process.
import { InputError, type Problem } from '../../../shared/input/problems.ts';
import { lazy } from '../../../shared/util/lazy.ts';
import { PF_W } from '../../debuginfo/elf.ts';
import { fromDumpedElf } from '../../target/locate-modules.ts';
import type { Target } from '../../target/target.ts';
import type { DumpedMemory, ProcessReader } from '../runtime.ts';
import { type GoProcess, readGoProcess } from './process.ts';
import { readThreads } from './threads.ts';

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

export const READER: ProcessReader = {
  recognises: isGoProgram,
  attach(target) {
    const found = lazy(() => attempt(target()));
    return {
      describe() {
        const { process, warnings } = found();
        return { facts: process ? [process.version.replace('go', 'Go ')] : [], warnings };
      },
      readThreads(native) {
        const { process } = found();
        return process && readThreads(process, native);
      },
    };
  },
};
