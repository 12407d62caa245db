// GHC's runtime in a dump of a process.
import { lazy } from '../../../../shared/util/lazy.ts';
import type { Target } from '../../../target/target.ts';
import type { DumpedMemory, NativePart, NativeSide, ProcessReader, RuntimeThreads } from '../../runtime.ts';
import { nameBands } from '../band-names.ts';
import { ghcContents } from '../contents.ts';
import { traceHeap } from '../heap-tracer.ts';
import type { GhcProcess } from '../process.ts';
import { readThreads } from '../threads.ts';
import { heapRanges } from './blocks.ts';
import { type ForeignCall, foreignCalls } from './foreign-calls.ts';
import { isHaskellLibrary, readGhcProcess } from './process.ts';
import { stgRunPlans } from './stg-run.ts';

/** GHC's heap starts a mapping, or nearly. Searching the whole of a large native core would be slow. */
const HEAP_SEARCH_BYTES = 8 * 2 ** 20;

function hasGhcHeap({ holdsHeap, memory, regions }: DumpedMemory): boolean {
  return (
    holdsHeap &&
    regions.some(
      ({ start, end }) =>
        heapRanges(memory, [{ start, end: Math.min(end, start + HEAP_SEARCH_BYTES) }]).length > 0,
    )
  );
}

/** The C frames of one foreign call: they end at the Haskell code that made it. */
function partOfCall(native: NativeSide, { thread, newerCalls, isSafe }: ForeignCall): NativePart {
  const methods = native.methodsOf(thread);
  const runs = [...methods.keys()].filter((at) => methods[at] === 'stg-run');
  const start = newerCalls === 0 ? 0 : (runs[newerCalls - 1] ?? methods.length);
  const run = runs.at(newerCalls);
  // A safe call leaves a frame on the Haskell stack. Of an unsafe call's caller, this is the only trace.
  const end = run === undefined ? methods.length : isSafe || run === 1 ? run - 1 : run;
  const { frames, crashed, ...ending } = native.partOf(thread, start, end, run !== undefined);
  return {
    frames,
    crashed: crashed && newerCalls === 0,
    end: ending.end,
    cutReason: ending.cutReason && `C frames are missing, as ${ending.cutReason}`,
  };
}

function threadsOf(target: Target, process: GhcProcess, native: NativeSide): RuntimeThreads {
  const calls = foreignCalls(target, process);
  const threads = readThreads(process, native.frames, native.stacks, {
    nativePart(tso) {
      const call = calls.get(tso);
      return call ? partOfCall(native, call) : null;
    },
    locationAt: (address) => native.locationAt(address),
  });
  const busy = process.threads.flatMap((tso, index) =>
    threads[index].idle ? [] : (calls.get(tso)?.thread ?? []),
  );
  return { threads, busy: new Set(busy) };
}

export const READER: ProcessReader = {
  recognises: hasGhcHeap,
  needsLibrary: isHaskellLibrary,
  unwindPlans: stgRunPlans,
  attach(target) {
    const process = lazy(() => readGhcProcess(target()));
    return {
      describe: () => ({ facts: process().facts, warnings: process().warnings }),
      readThreads: (native) => threadsOf(target(), process(), native),
      readHeap: (heap, onProgress) => traceHeap(process(), heap, onProgress),
      contents: (stored, _, source) => ghcContents(process(), stored, source),
      nameBands: (bands) => nameBands(process(), bands),
    };
  },
};
