import type { Snapshot } from '../../models/snapshot.ts';
import type { Input } from '../format.ts';
import { readCalls } from './calls.ts';
import { TraceFile } from './trace-file.ts';

export function open({ file }: Input): Snapshot {
  const trace = new TraceFile(file);
  const facts = ['ART method trace', `version ${trace.version}`, ...(trace.isStreamed ? ['streamed'] : [])];
  return {
    dependencies: [],
    describe: () => ({ facts, warnings: [] }),
    readThreads: (onProgress) => readCalls(trace, onProgress),
    close() {},
  };
}
