import { type HeapTraits, PLAIN_TRAITS } from '../../models/traits.ts';

const SHARE =
  'Build each value once and share it, for example by looking it up in a `Map` of those already seen.';

export const GHC_TRAITS: HeapTraits = {
  ...PLAIN_TRAITS,
  wording: {
    ...PLAIN_TRAITS.wording,
    global: {
      noun: 'An evaluated top-level value',
      lifetime: 'for as long as any code that mentions it can still run',
      remedy:
        'Make it a function, so that each use builds and drops its own copy. If the source has no such value, GHC floated it out: try -fno-full-laziness on that module.',
    },
    duplicateStrings: `${SHARE} \`Text\` or \`ShortByteString\` also takes far less room than \`String\`.`,
    duplicateBuffers: SHARE,
  },
};
