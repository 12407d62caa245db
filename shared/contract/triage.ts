// Many dumps, in groups of those that show the same thing.
import type { Problem } from '../input/problems.ts';
import type { CrashCause, Frame } from './threads.ts';

/** One dump of a group, shown for all. What it says may not hold for the others. */
export interface TriageExample {
  file: string;
  /** What the program said as it died. The user's data. */
  message: string | null;
  /** Innermost first, from the frame that the title names. A dump that did not crash may show several threads. */
  stacks: { thread: string; frames: Frame[]; hasMore: boolean }[];
}

export interface TriageGroup {
  /** The same in every run, for the same fault. */
  signature: string;
  /** `signalled`: another process ended it. */
  kind: 'crash' | 'deadlock' | 'signalled' | 'no-crash';
  /** Of a `crash`. */
  cause: CrashCause | null;
  /** What happened and where. It holds for every dump of the group. */
  title: string;
  /** Why the group may say less than it seems to. */
  caveat: string | null;
  /** The name of the executable. */
  program: string | null;
  /** As they were given. */
  files: string[];
  example: TriageExample;
}

export interface Triage {
  /** Largest first. */
  groups: TriageGroup[];
  /** Dumps that could not be read, and files that were named but are no dumps. */
  unread: { file: string; problem: Problem }[];
  /** What else the folders hold. */
  passedOver: string[];
  warnings: { files: string[]; problem: Problem }[];
}
