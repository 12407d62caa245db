import type { Held } from './heap-claims.ts';
import type { Grouping, HeapSubject, Named, Page, Range, Subject } from './common.ts';
import type { OutsideTotals, ProcessMemory } from './memory.ts';
import type { FrameChoice, FunctionRow, Profile, TopQuery, Transform, WeightUnit } from './samples.ts';

/** `holder` charges each object to the nearest variable, thread or global that dominates it. */
export type GrowthGrouping = Grouping | 'holder';

/** By type, the objects allocated between the two snapshots and still alive. It needs `canMatchIds`. */
export type NewGrouping = 'new';

/** Matched by name and place, since a collector moves objects. For `new`, matched by id, and `before` is 0. */
export interface GrowthRow extends Named {
  before: number;
  after: number;
  /** For a holder, these count the last type before any `with` in its name, not all that it holds. */
  countBefore: number;
  countAfter: number;
  /** In this trace; null for what only the baseline has. */
  subject: HeapSubject | null;
}

/** A whole profile against its `counterpart` in the baseline. */
export interface ProfileComparison extends FrameChoice {
  profile: number;
  transforms?: Transform[];
  /** Scales the baseline to this profile's total, so that shares are compared. Always so if their units differ. */
  normalised: boolean;
}

/** Its own weights are those in this trace. */
export interface FunctionChange extends FunctionRow {
  selfBefore: number;
  totalBefore: number;
}

export interface FunctionChangeQuery extends ProfileComparison, Range, Pick<TopQuery, 'text'> {
  /** `self` and `total` go by change: increases and then decreases, each largest first. The others go by self weight. */
  sort: TopQuery['sort'] | 'before' | 'after';
  decreasesFirst?: boolean;
}

/** What a field, a variable or some threads have. `content` counts one type in that. */
export interface HolderClaim {
  kind: 'holder';
  holder: Named;
  words: {
    /** As the findings on the last heap have it, or else the name of its row of growth by holder. */
    phrase: string;
    isPlural: boolean;
    /** Of threads' own storage: the holder of the key under which its largest entry is. */
    key: string | null;
    /** What `phrase` speaks of, in the last heap. */
    held?: Held[];
  };
  /**
   * What `bytes` and `content` count, in every heap:
   * - `retained`: what the holder dominates, short of other holders.
   * - `paths`: what shortest paths charge to it. It may reach more than that, and retain less.
   * - `subtree`: the part of the retained tree that it leads to in the last heap, and that part's match in the others.
   */
  measure: 'retained' | 'paths' | 'subtree';
  /** Its earlier amounts count data that has changed dominator where that is now. */
  hasMoves: boolean;
  bytes: number[];
  /** A type can have several source lines. `atLocation` is how many of the last count are from that of `name`. */
  content: { name: Named; counts: number[]; atLocation: number } | null;
  subject: Subject | null;
}

export interface ThreadsClaim {
  kind: 'threads';
  /** `thread`, `task` or `goroutine`. */
  noun: string;
  /** Their innermost frame with a source line or, failing that, a name from the program. */
  place: Named | null;
  counts: number[];
  /** Those of them whose labels are this but for numbers. */
  pool: { label: string; counts: number[] } | null;
  /** The memory that came with them. */
  held: HolderClaim | null;
}

/** A finding of a comparison, as facts. `claimText` writes its sentence. Amounts are by file, earliest first. */
export type ChangeClaim =
  | ThreadsClaim
  | HolderClaim
  | { kind: 'type'; type: Named; bytes: number[]; counts: number[] }
  /** With `shareOf`, the earlier weight is scaled to that total. */
  | {
      kind: 'function';
      function: Named;
      self: number[];
      /** `self` is its weight with library frames hidden. */
      withLibrary: boolean;
      unit: WeightUnit;
      shareOf: number | null;
      subject: Subject | null;
    };

export interface CompareQueries {
  /** Empty without a baseline. */
  baselineProfiles(): Profile[];
  functionChanges(query: FunctionChangeQuery): Page<FunctionChange>;
  /** A warning says why functions cannot be matched, and then there are no claims. */
  profileFindings(query: ProfileComparison): { claims: ChangeClaim[]; warnings: string[] };
  /** The earlier snapshot that this one is compared with, or null. */
  baseline(): {
    file: string;
    /** These two count what is `outside` the heap too. */
    objects: number;
    bytes: number;
    outside: OutsideTotals;
    isHeapPartial: boolean;
    memory: ProcessMemory | null;
    warnings: string[];
    /** It is an earlier snapshot of the same process, in which objects keep their ids. */
    canMatchIds: boolean;
    /** Its types are so unlike this heap's that it must be of another runtime. */
    isUnrelated: boolean;
  } | null;
  /** Largest change first. Both traces need `dominators`. */
  growth(query: Range & { by: GrowthGrouping | NewGrouping; text?: string }): Page<GrowthRow>;
  /** Most important first. Both traces need `paths`. */
  growthFindings(): ChangeClaim[];
}
