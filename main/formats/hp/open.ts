import type { Snapshot } from '../../models/snapshot.ts';
import type { Input } from '../format.ts';
import { sideFileMarks } from '../common/ghc-profile/side-names.ts';
import { ProfileBuilder } from '../common/profile/builder.ts';
import { readHeapProfile } from './read.ts';

export function open(input: Input): Snapshot {
  return {
    isLog: true,
    dependencies: sideFileMarks(input),
    describe: () => ({ facts: ['GHC heap profile', 'time without GC'], warnings: [] }),
    readThreads: () => new ProfileBuilder().buildWithoutSamples(),
    readTimeline: (builder, onProgress) => readHeapProfile(input, builder, onProgress),
    close() {},
  };
}
