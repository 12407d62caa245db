import type { Snapshot } from '../../models/snapshot.ts';
import type { Format, Input } from '../format.ts';
import { readCalls } from './calls.ts';
import { TraceFile } from './trace-file.ts';

const START = /^(?:\*version\r?\n|SLOW[^]\0)/;

function open({ file }: Input): Snapshot {
  const trace = new TraceFile(file);
  const facts = ['ART method trace', `version ${trace.version}`, ...(trace.isStreamed ? ['streamed'] : [])];
  return {
    dependencies: [],
    describe: () => ({ facts, warnings: [] }),
    readThreads: (onProgress) => readCalls(trace, onProgress),
    close() {},
  };
}

export const artTrace: Format = {
  id: 'art-trace',
  description: 'Android method traces',
  recognises: (head) => START.test(head.toString('latin1')),
  open,
};
