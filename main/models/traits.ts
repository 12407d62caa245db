// What analyses must know of a runtime, as data, so that none of them asks which runtime it is.
import type { FindingRule, SiteIndex } from '../../shared/contract.ts';

/** What is usually done about each kind of finding. `backticks` enclose code. */
export interface Wording {
  accumulation: string;
  /** Completes "… keeps 1,000 `Entry` (2 MB)", and starts with what a global is: `A static field`. */
  global: { noun: string; lifetime: string; remedy: string };
  duplicateStrings: string;
  duplicateBuffers: string;
  /** For many threads that each hold something. */
  threads?: string | null;
}

/** Objects that should not be alive at all, by the importer's knowledge. They get a finding. */
export interface Suspects {
  rule: FindingRule;
  sites: SiteIndex[];
  /** `detached DOM node`; an s makes it plural. */
  noun: string;
  /** A sentence on why they are suspect. */
  reason: string;
  remedy: string;
}

export interface HeapTraits {
  /** How the `address` column is spelt. */
  idStyle: 'hex' | 'decimal';
  /** An object keeps its `address` from one dump of a process to the next, and no other ever gets it. */
  hasLastingIds: boolean;
  /** The kinds of site that are the program's code. It is large in any program, and what it holds is no leak. */
  codeKinds: string[];
  /** About how much the runtime and a framework keep in one place for themselves. */
  runtimeBytes: number;
  /** A site's line is that of its class or function, and not where its objects were made. */
  linesAreDefinitions: boolean;
  /** Only the objects that a profiler sampled have the line that made them. */
  linesAreSampled?: boolean | null;
  /** A field is written after its owner, as in `Broker.unacked`. */
  hasDottedNames?: boolean | null;
  wording: Wording;
  suspects: Suspects[];
}

const SHARE =
  'Build each value once and share it, for example by looking it up in a map of those already seen.';

/** True of any runtime. An importer replaces what it can say better. */
export const PLAIN_TRAITS: HeapTraits = {
  idStyle: 'hex',
  hasLastingIds: false,
  codeKinds: [],
  runtimeBytes: 0,
  linesAreDefinitions: false,
  wording: {
    accumulation:
      'If entries are only ever added, remove them when they are done with, or bound the size. Compare two dumps to see whether it grows.',
    global: {
      noun: 'A global',
      lifetime: 'for as long as the program runs',
      remedy: 'Clear it when its contents are done with, or bound its size.',
    },
    duplicateStrings: SHARE,
    duplicateBuffers: SHARE,
  },
  suspects: [],
};
