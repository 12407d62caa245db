// What findings are drawn from, and the words that they share.
import type { Finding, Named, Subject } from '../../../shared/contract.ts';
import type { SourceLocation } from '../../../shared/source/location.ts';
import { formatLocation, formatShare } from '../../../shared/text/format.ts';
import type { Column } from '../../models/columns.ts';
import type { Contents } from '../../models/contents.ts';
import type { Site } from '../../models/heap.ts';
import type { MemoryAccount } from '../../models/memory.ts';
import type { Referrers } from '../../models/referrers.ts';
import type { Tally, ThreadWait } from '../../models/results.ts';
import {
  type CrashRecord,
  type FrameRecord,
  NO_STACK,
  type Stacks,
  type ThreadRecord,
} from '../../models/stacks.ts';
import type { HeapTraits } from '../../models/traits.ts';
import type { WaitRecord } from '../../models/waits.ts';

export interface Evidence {
  threads: ThreadRecord[];
  frames: FrameRecord[];
  stacks: Stacks;
  crashes: CrashRecord[];
  /** These two have a row for each waiting thread. */
  waits: WaitRecord[];
  threadWaits: ThreadWait[];
  /** It is a worker of a pool, and has no task. */
  awaitsTask(thread: number): boolean;
}

/** The functions load a column when first called. */
export interface HeapEvidence extends Evidence {
  /** Of all that is alive, and what a sentence calls that: `the heap`. */
  totalBytes: number;
  wholeName: string;
  /** With the dead blocks of malloc, which are in the graph too. */
  graphBytes: number;
  memory: MemoryAccount | null;
  traits: HeapTraits;
  /** As they are shared, so that a finding quotes no type that is named after the user's data. */
  sites: Site[];
  tallies: Tally[];
  /** By thread. */
  threadObject: Int32Array;
  site(): Int32Array;
  size(): Column;
  addressOf(object: number): number;
  pathParent(): Int32Array;
  pathShapes(): Int32Array;
  pathShapeOf(object: number): number;
  referrers(): Referrers;
  retainedBy(object: number): number;
  dominatorOf(object: number): number;
  /** Its node in the retained tree, unless that is too small to have been kept. */
  groupOf(object: number): Finding['subject'];
  /** Only the first ten thousand references are read. */
  strongTargetsOf(object: number): number[];
  weakTargetsOf(object: number): number[];
  hasNamedFields(object: number): boolean;
  /** Null if the one does not refer to the other. */
  labelBetween(from: number, to: number): number | null;
  contents(): Contents | null;
  /** The name of the reference from one object to another, or null if it has only a number or a key. Quote it with `code`. */
  referenceName(from: number, to: number): string | null;
}

export const siteOf = (evidence: HeapEvidence, object: number): Site =>
  evidence.sites[evidence.site()[object]];

export const MIN_BYTES = 256_000;

/** Memory is worth a finding when it is both much in itself and at least `share` of the heap. */
export function standsOut(bytes: number, { totalBytes }: HeapEvidence, share: number): boolean {
  return bytes >= Math.max(MIN_BYTES, totalBytes * share);
}

/** `71% of the heap`. */
export const shareOf = (bytes: number, { totalBytes, wholeName }: HeapEvidence): string =>
  `${formatShare(bytes, totalBytes)} of ${wholeName}`;

/** ` at Server.hs:20`, or nothing. */
export const at = (location: SourceLocation | null): string =>
  location ? ` at ${formatLocation(location)}` : '';

/** "a, b and c". */
export function listed(items: string[]): string {
  return items.length < 2 ? items.join('') : `${items.slice(0, -1).join(', ')} and ${items.at(-1)}`;
}

export function fact(
  text: string,
  place: Pick<Named, 'location'> | null,
  subject: Finding['subject'],
): Finding['evidence'][number] {
  return { text, location: place?.location ?? null, subject };
}

/** Innermost first. */
export function* framesOf(
  { threads, stacks, frames }: Evidence,
  thread: number,
): Generator<FrameRecord, undefined> {
  for (let entry = threads[thread].stack; entry !== NO_STACK; entry = stacks.parent[entry])
    yield frames[stacks.frame[entry]];
}

export function hasFrame(evidence: Evidence, thread: number, fits: (frame: FrameRecord) => boolean): boolean {
  for (const frame of framesOf(evidence, thread)) if (fits(frame)) return true;
  return false;
}

export const objectAt = (object: number): Subject => ({ kind: 'object', object });
