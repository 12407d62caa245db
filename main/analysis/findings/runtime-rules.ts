// What a runtime adds to the findings that all have. Rules see only the stored models, so they hold for every
// input of that runtime, a shared trace included.
import type { Finding } from '../../../shared/contract.ts';
import type { ThreadRecord } from '../../models/stacks.ts';
import type { FrameRules } from '../calls/frame-rules.ts';
import type { Crowd, Verdict } from './crowd.ts';
import type { Evidence, HeapEvidence } from './evidence.ts';
import type { Cause } from './heap/causes.ts';
import type { GroupOf } from './heap/sampling.ts';
import type { Program, SourceSearch } from './source/lines.ts';

/** What the findings on some threads cover. Each text is a whole sentence, except `examined`. */
export interface ThreadCoverage {
  /** Completes "Nothing stands out in …". */
  examined: string | null;
  /** Which waits were not followed. */
  locks: string | null;
  /** Why unreachable objects may not all be garbage. */
  unreachable?: string | null;
}

/** A wait without a timeout, for a lock whose owner is not known. */
export interface UnownedWait {
  /** Completes "It waits for …". */
  lock: string;
  /** A sentence on how to learn the owner. */
  howToSee: string;
}

export interface ThreadRules {
  /** The `kind` of the threads that these rules are for. */
  kind: string;
  /** `threads` are those of its kind. `isComplete` is false if the heap has holes. */
  coverage(threads: ThreadRecord[], heap: { isComplete: boolean } | null): ThreadCoverage;
  /** It may be waiting for something that was not recorded, so it is not known whether it is deadlocked. */
  mayWaitUnseen?(thread: ThreadRecord): boolean;
  /** A thread that has another's id can end its wait with an exception. */
  canBeThrownTo?: boolean;
  recursionRemedy?: string;
  awaitsTask?(evidence: Evidence, thread: number): boolean;
  unownedWait?(evidence: Evidence, thread: number): UnownedWait | null;
  /** Threads at one line are separate crowds if this differs. */
  awaitedCall?(evidence: Evidence, thread: number): string | null;
  /** Its `findStalls` and `judgeCrowd` say all there is to say, in place of the rules on deadlocks and crowds. */
  hasOwnVerdicts?: boolean;
  judgeCrowd?(crowd: Crowd): Verdict | null;
  /** Threads that make no progress, though no cycle of known owners shows it. */
  findStalls?(evidence: HeapEvidence): Finding[];
  /** In its place, for an input that has only the threads. */
  findStallsWithoutHeap?(evidence: Evidence): Finding[];
}

/** One heap can have the objects of several runtimes, so every runtime's rules on memory are tried on every heap. */
export interface RuntimeRules {
  threads?: ThreadRules;
  /** What its frames are in a profile. */
  frames?: FrameRules;
  causes?: Cause[];
  /** Waste that the contents of objects show. Each finding joins that of its subject's holder. */
  findWaste?(evidence: HeapEvidence, groupOf: GroupOf): Finding[];
  /** Runs last, to add findings or to add to them. */
  amendFindings?(evidence: HeapEvidence, findings: Finding[]): Finding[];
  /** Null unless the finding is its own. */
  searchSource?(finding: Finding, program: Program): SourceSearch | null;
}

export const threadRules = (rules: RuntimeRules[], { kind }: ThreadRecord): ThreadRules | undefined =>
  rules.find(({ threads }) => threads?.kind === kind)?.threads;
