// What a finding on memory asserts, as data. Its sentences are written from these, and tests check them against the
// graph. Objects and sites are given by their numbers. An object is *charged* to the holder that its shortest path
// passes last, so no byte is charged twice.
import type { ObjectIndex, SiteIndex, ThreadIndex } from './indexes.ts';
import type { Area } from './memory.ts';

/** How a programmer would point at some data. */
export type Holder =
  /** Each of `steps` refers to the next by a named field, and the last to the data. */
  | { by: 'field'; steps: ObjectIndex[] }
  /** A mutable variable without a name, and the best of what refers to it. */
  | { by: 'variable'; variable: ObjectIndex; referrer: ObjectIndex | null }
  /** A top-level value, a call in progress, a record or closure without names for its fields, or a set of roots. */
  | { by: 'global' | 'call' | 'record' | 'roots'; object: ObjectIndex }
  /** It is a root with a name of its own, such as a global of C. */
  | { by: 'self' }
  | { by: 'thread' };

export interface Held {
  object: ObjectIndex;
  holder: Holder;
}

/** `count` blocks of `site`, such as `example`, lead to `bytes`. */
export interface LeakGroup {
  site: SiteIndex;
  count: number;
  bytes: number;
  example: ObjectIndex;
}

export type HeapClaim =
  /** The objects whose shortest paths pass one of `held`, and after that none of `except`, take `bytes`. */
  | { claim: 'charged'; held: Held[]; except: ObjectIndex[]; bytes: number }
  /** Without the objects in `held`, at least nine tenths of those bytes would be freed. */
  | { claim: 'sole' }
  /** Without the one object in `held`, `bytes` would be freed. */
  | { claim: 'retains'; bytes: number }
  /** `referrer`, which is not charged here, refers to `object`, which is. */
  | { claim: 'also-held'; object: ObjectIndex; referrer: ObjectIndex; from: Held }
  /** `count` objects of these sites are charged here. With `isShared`, those count too that one here refers to. */
  | { claim: 'entries'; sites: SiteIndex[]; count: number; example: ObjectIndex; isShared: boolean }
  /** The objects of these sites that are charged here take `bytes` themselves. */
  | { claim: 'bulk'; sites: SiteIndex[]; bytes: number }
  /** `count` objects of this area are charged here, and take `bytes` themselves. */
  | { claim: 'outside'; area: Area; count: number; bytes: number }
  /** No site owns the arrays on the paths to more of the pinned blocks here than `site` does. `example` is one owner. */
  | { claim: 'pinning'; site: SiteIndex; example: ObjectIndex }
  /** No root reaches the `count` blocks that are charged here. The largest groups of those that no other leads to. */
  | { claim: 'unreachable'; count: number; groups: LeakGroup[] }
  /** `longest` thunks each refer to the next, ending at `last`. `count` thunks of `site` are charged here. */
  | { claim: 'chain'; site: SiteIndex; count: number; longest: number; last: ObjectIndex }
  /** Of `records` objects of `recordSites`, `count` refer to a thunk of `site`. Those thunks lead to `bytes`. */
  | {
      claim: 'unevaluated';
      site: SiteIndex;
      recordSites: SiteIndex[];
      records: number;
      count: number;
      bytes: number;
    }
  /** The shortest path to `inner` passes the thunk `object`, which is charged here. */
  | { claim: 'outer-thunk'; object: ObjectIndex; inner: ObjectIndex }
  /** `count` functions, sliced strings or tracebacks of `site` lead to `bytes`. */
  | { claim: 'captured'; site: SiteIndex; count: number; bytes: number }
  /** `count` cells of a channel are charged here. Every path to the oldest, `first`, passes the thread `reader`. */
  | { claim: 'unread'; sites: SiteIndex[]; count: number; first: ObjectIndex; reader: ThreadIndex | null }
  /** The holder is a variable that a queue refers to, and what it holds is a list. */
  | { claim: 'queued'; queue: ObjectIndex }
  /** The shortest paths to half of the bytes pass this state of a writable stream. */
  | { claim: 'unsent'; state: ObjectIndex }
  /** `count` arrays that are charged here take `bytes` themselves. Only small views refer to each, and at most four. */
  | { claim: 'viewed'; count: number; bytes: number; example: ObjectIndex }
  /** The shortest paths to half of the bytes pass `items` of `queue`. `waiters`, those in its `get`, is empty unless `isAwaited`. */
  | { claim: 'backlog'; queue: ObjectIndex; items: ObjectIndex; waiters: ObjectIndex; isAwaited: boolean }
  /** The shortest paths to half of the bytes pass `table` of the `lru_cache` `cache`. Only a bounded one has links in it. */
  | { claim: 'memoized'; cache: ObjectIndex; table: ObjectIndex; isBounded: boolean }
  /** `count` async calls of `site` are at an `await`, and the shortest path to each passes `from`. */
  | { claim: 'suspended'; site: SiteIndex; count: number; example: ObjectIndex; from: Held }
  /** `entry`, which is charged here, refers weakly to `key`. */
  | { claim: 'keyed'; entry: ObjectIndex; key: Held };

export type Claim<Name extends HeapClaim['claim']> = Extract<HeapClaim, { claim: Name }>;

export const claimNamed = <Name extends HeapClaim['claim']>(
  claims: HeapClaim[] | null | undefined,
  name: Name,
): Claim<Name> | undefined => claims?.find((claim): claim is Claim<Name> => claim.claim === name);
