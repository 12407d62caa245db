import { lazy } from '../../../shared/lazy.ts';
import type { Description, Snapshot } from '../../models/snapshot.ts';
import { ghcContents } from './contents.ts';
import { traceHeap } from './heap-tracer.ts';
import type { GhcProcess } from './process.ts';
import { readThreads } from './threads.ts';

/** The models of a GHC program. `read` runs only if one is wanted, which a stored analysis avoids. */
export function ghcModels(
  read: () => GhcProcess,
  container: Description,
): Omit<Snapshot, 'dependencies' | 'close'> {
  const process = lazy(read);
  return {
    describe: () => ({
      facts: [...container.facts, ...process().facts],
      warnings: [...process().warnings, ...container.warnings],
    }),
    readThreads: () => readThreads(process()),
    readHeap: (onProgress) => traceHeap(process(), onProgress),
    contents: () => ghcContents(process()),
  };
}
