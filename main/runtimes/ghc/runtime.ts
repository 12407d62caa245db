import type { Runtime } from '../runtime.ts';
import { UNREAD_CHANNEL, UNREAD_QUEUE } from './findings/channels.ts';
import { judgeCrowd } from './findings/crowds.ts';
import { FOREIGN_BUFFERS, PINNED_FRAGMENTATION } from './findings/outside.ts';
import { findPinnedSlices } from './findings/pinned-slices.ts';
import { searchHaskell } from './findings/source-search.ts';
import { findSpareMemory } from './findings/spare.ts';
import { LAZY_FIELD, THUNK_CHAIN } from './findings/thunks.ts';
import { GHC_FRAMES } from './profile-frames.ts';

export const GHC: Runtime = {
  name: 'Haskell',
  ownsFrame: ({ module, file }) => /^libHSrts[.-]/.test(module) || /^(?:\.\/)?rts\//.test(file),
  loadReader: async () => (await import('./core/reader.ts')).READER,
  rules: {
    frames: GHC_FRAMES,
    threads: {
      kind: 'haskell',
      coverage: (_, heap) => ({
        examined: heap && 'the waits of Haskell threads',
        locks:
          heap?.isComplete === false
            ? 'Part of the heap is missing, so only cycles of known lock holders were looked for.'
            : null,
      }),
      canBeThrownTo: true,
      recursionRemedy:
        'Make the recursion a loop with a strict accumulator. `mapM`, `replicateM` and `foldr` over a long list, and forcing a long chain of thunks, all build such stacks.',
      judgeCrowd,
    },
    causes: [UNREAD_CHANNEL, UNREAD_QUEUE, THUNK_CHAIN, LAZY_FIELD, PINNED_FRAGMENTATION, FOREIGN_BUFFERS],
    amendFindings: (evidence, findings) => [...findings, ...findSpareMemory(evidence)],
    findWaste: findPinnedSlices,
    searchSource: searchHaskell,
  },
};
