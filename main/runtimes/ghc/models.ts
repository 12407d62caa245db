import type { Snapshot } from '../../models/snapshot.ts';
import { nameBands } from './band-names.ts';
import { ghcContents } from './contents.ts';
import { traceHeap } from './heap-tracer.ts';
import type { GhcProcess } from './process.ts';

/** The models of a GHC program but its threads. `process` runs only if one is wanted, which a stored analysis avoids. */
export function ghcModels(
  process: () => GhcProcess,
  facts: string[],
): Pick<Snapshot, 'describe' | 'readHeap' | 'contents' | 'nameBands'> {
  return {
    describe: () => ({ facts: [...facts, ...process().facts], warnings: process().warnings }),
    readHeap: (onProgress) => traceHeap(process(), onProgress),
    nameBands: (bands) => nameBands(process(), bands),
    contents: () => ghcContents(process()),
  };
}
