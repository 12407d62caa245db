// A request for a worker carries a variable for the answer, on which its sender waits.
import type { Category } from '../../../shared/contract.ts';
import { membersOf } from '../../models/columns.ts';
import { type HeapEvidence, siteOf } from './evidence.ts';
import { referrersOf } from './heap/holders.ts';

/** An item is often still unevaluated, or an action. */
const ITEMS: Category[] = ['data', 'thunk', 'function'];

/** The record that has this variable, if it is an item of a list or channel. */
function queuedRequest(evidence: HeapEvidence, variable: number): number | null {
  const isCell = (object: number): boolean => {
    const { name } = siteOf(evidence, object);
    return name === 'list' || evidence.traits.queueCells.includes(name);
  };
  for (const record of referrersOf(evidence, variable)) {
    const { category } = siteOf(evidence, record);
    if (ITEMS.includes(category) && membersOf(evidence.referrers(), record).some(isCell)) return record;
  }
  return null;
}

export function queuedRequests(
  evidence: HeapEvidence,
  isWanted: (thread: number) => boolean,
): { thread: number; record: number }[] {
  return evidence.threadWaits.flatMap(({ thread }, row) => {
    const { objects } = evidence.waits[row];
    const record = isWanted(thread) && objects.length === 1 ? queuedRequest(evidence, objects[0]) : null;
    return record === null ? [] : { thread, record };
  });
}
