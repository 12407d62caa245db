import { type HeapTraits, PLAIN_TRAITS } from '../../../models/traits.ts';

export const GO_TRAITS: HeapTraits = {
  ...PLAIN_TRAITS,
  runtimeBytes: 1e6,
  linesAreSampled: true,
  hasDottedNames: true,
  wording: {
    accumulation:
      'If entries are only ever added, remove them when they are done with, or bound the size. A map needs `delete`, and a slice or substring keeps all that it was cut from, unless it is cloned. Compare two dumps to see whether it grows.',
    global: {
      noun: 'A package-level variable',
      lifetime: 'for as long as the program runs',
      remedy: 'Set it to `nil` when its contents are done with, or bound its size.',
    },
    threads: 'If a goroutine is started for each job, make it return when the job ends, as on `ctx.Done()`.',
    duplicateStrings: 'Keep one copy of each, with `unique.Make` or a map of those already seen.',
    duplicateBuffers: 'Share one slice among those that only read it, in place of a copy for each.',
  },
};
