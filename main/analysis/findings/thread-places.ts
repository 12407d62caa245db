import { code } from '../../../shared/names.ts';
import { threadName } from '../../../shared/threads.ts';
import type { FrameRecord } from '../../models/stacks.ts';
import { placeEntry } from '../stack-places.ts';
import { at, type Evidence } from './evidence.ts';

export function placeOfThread({ threads, stacks, frames }: Evidence, thread: number): FrameRecord | null {
  const entry = placeEntry(stacks, frames, threads[thread].stack);
  return entry === null ? null : frames[stacks.frame[entry]];
}

/** " in `restock` at Inventory.hs:29", as far as that is known. */
export function inPlace(place: FrameRecord | null): string {
  return place ? ` in ${code(place.name)}${at(place.location)}` : '';
}

/** "Thread “restock” is waiting on an MVar in `restock` at Inventory.hs:29". */
export function describeThread(evidence: Evidence, thread: number): string {
  const record = evidence.threads[thread];
  return `${threadName(record)} is ${record.stateText}${inPlace(placeOfThread(evidence, thread))}`;
}
