import type { Open } from '../format.ts';
import { withBusiestCoresFirst } from '../perf/hybrid.ts';
import { opensProfile } from '../common/profile/format.ts';
import { readPerfScript } from './read.ts';

export const open: Open = (input) => {
  const snapshot = opensProfile('perf script text', readPerfScript)(input);
  return {
    ...snapshot,
    readThreads: async (onProgress) => withBusiestCoresFirst(await snapshot.readThreads(onProgress)),
  };
};
