import { type HeapTraits, PLAIN_TRAITS } from '../../../models/traits.ts';

export const PYTHON_TRAITS: HeapTraits = {
  ...PLAIN_TRAITS,
  codeKinds: ['code', 'function'],
  runtimeBytes: 1e6,
  linesAreDefinitions: true,
  hasDottedNames: true,
  wording: {
    accumulation:
      'If entries are only ever added, remove each when it is done with (for a listener or a callback, unregister it), or bound their number. Compare two dumps to see whether it grows.',
    global: {
      noun: 'A global or class attribute',
      lifetime: 'for as long as its module is loaded',
      remedy: 'Clear it or `del` it when its contents are done with, or bound its size.',
    },
    duplicateStrings:
      'Share equal strings where they are read, with `sys.intern` or a `dict` of those already seen.',
    duplicateBuffers:
      'Share equal values through a `dict` of those already seen, and slice a `memoryview` in place of copying.',
  },
};
