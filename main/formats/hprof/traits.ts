import { type HeapTraits, PLAIN_TRAITS } from '../../models/traits.ts';

export const JAVA_TRAITS: HeapTraits = {
  ...PLAIN_TRAITS,
  runtimeBytes: 1e6,
  wording: {
    ...PLAIN_TRAITS.wording,
    accumulation:
      'If entries are only ever added, remove them when they are done with (listeners and `ThreadLocal` values too), or use a cache with a maximum size. Compare two dumps to see whether it grows.',
    global: {
      noun: 'A static field',
      lifetime: 'for as long as its class is loaded',
      remedy: 'Clear the field when its contents are done with, or bound its size.',
    },
    duplicateStrings:
      'Share equal strings where they are read, with `String.intern` or a map of those already seen. `-XX:+UseStringDeduplication` shares their characters without a change to the program.',
  },
};
