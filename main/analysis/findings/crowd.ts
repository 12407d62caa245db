// Threads in one state at one place, and what a rule says of them.
import type { Finding, ThreadClaim } from '../../../shared/contract.ts';
import type { ThreadWait } from '../../models/results.ts';
import type { FrameRecord } from '../../models/stacks.ts';
import type { WaitRecord } from '../../models/waits.ts';
import type { Evidence, HeapEvidence } from './evidence.ts';

const SERVER_MODULE =
  /^(?:Network\.|Snap\.|org\.apache\.(?:tomcat|catalina)|org\.eclipse\.jetty|io\.undertow|sun\.net\.httpserver)/;
export const HOW_LONG = 'One dump does not show how long they have waited.';

export type Wait = ThreadWait & Pick<WaitRecord, 'objects' | 'kind' | 'queue'>;

export interface Crowd {
  evidence: Evidence;
  /** Without one, only the waits that the threads themselves state are known. */
  heap: HeapEvidence | null;
  threads: number[];
  /** Of those that have one. */
  waits: Wait[];
  /** What all of them wait for. */
  object: number | null;
}

/** What a kind of crowd adds to the words that all have. */
export interface Verdict extends Pick<Finding, 'kind' | 'remedy'> {
  /** Completes "200 threads …". */
  title: string;
  /** If it holds for only some of the crowd. */
  threads?: number[];
  cause?: string;
  claims?: ThreadClaim[];
  facts?: Finding['evidence'];
}

/** Fewer are often caught at one call in a healthy program. */
export const MIN_IN_ONE_CALL = 10;

export const isServerFrame = ({ module }: FrameRecord): boolean => SERVER_MODULE.test(module ?? '');
