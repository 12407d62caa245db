import type { Runtime } from '../runtime.ts';
import { searchGo, withHeapLines } from './findings/heap-lines.ts';
import { findPinnedSlices } from './findings/pinned-slices.ts';
import { GOROUTINE_RULES } from './findings/thread-rules.ts';
import { GO_FRAMES } from './profile-frames.ts';

export const GO: Runtime = {
  name: 'Go',
  loadReader: async () => (await import('./reader.ts')).READER,
  rules: {
    frames: GO_FRAMES,
    threads: GOROUTINE_RULES,
    findWaste: findPinnedSlices,
    amendFindings: withHeapLines,
    searchSource: searchGo,
  },
};
