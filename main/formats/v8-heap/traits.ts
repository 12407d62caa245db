import { type HeapTraits, PLAIN_TRAITS } from '../../models/traits.ts';

/** `detached` are the sites of detached DOM nodes. */
export const v8Traits = (detached: number[]): HeapTraits => ({
  idStyle: 'decimal',
  hasLastingIds: true,
  codeKinds: ['(compiled code)', '(object shape)'],
  runtimeBytes: 1e6,
  linesAreDefinitions: true,
  wording: {
    ...PLAIN_TRAITS.wording,
    accumulation:
      'If entries are only ever added, delete them when they are done with, bound the size, or key a `WeakMap` by their owner. Compare two snapshots to see whether it grows.',
  },
  suspects: [
    {
      rule: 'detached-dom',
      sites: detached,
      noun: 'detached DOM node',
      reason: 'They are in no document, but a script still holds them, and one node keeps its whole tree.',
      remedy:
        'Drop references to an element when it is removed, and remove its listeners and observers. A `WeakRef` or `WeakMap` lets it go by itself.',
    },
  ],
});
