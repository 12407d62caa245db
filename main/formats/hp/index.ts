import type { Snapshot } from '../../models/snapshot.ts';
import type { Format, Input } from '../format.ts';
import { sideFileMarks } from '../ghc-profile/side-names.ts';
import { ProfileBuilder } from '../profile/builder.ts';
import { readHeapProfile } from './read.ts';

function open(input: Input): Snapshot {
  return {
    isLog: true,
    dependencies: sideFileMarks(input),
    describe: () => ({ facts: ['GHC heap profile', 'time without GC'], warnings: [] }),
    readThreads: () => new ProfileBuilder().buildWithoutSamples(),
    readTimeline: (builder, onProgress) => readHeapProfile(input, builder, onProgress),
    close() {},
  };
}

export const heapProfile: Format = {
  id: 'hp',
  description: 'GHC heap profiles (.hp)',
  recognises: (head) => /^\s*JOB\s+"/.test(head.toString('latin1')),
  open,
};
