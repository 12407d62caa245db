// A request for a worker carries a variable for the answer, on which its sender waits.
import { membersOf } from '../../models/columns.ts';
import { type HeapEvidence, siteOf } from './evidence.ts';
import { referrersOf } from './heap/holders.ts';
import { isProgramSite } from './heap/makeup.ts';

/** The record of the program's that has this variable, if it is an item of a list or channel. */
export function queuedRequest(evidence: HeapEvidence, variable: number): number | null {
  const isCell = (object: number): boolean => {
    const { name } = siteOf(evidence, object);
    return name === 'list' || evidence.traits.queueCells.includes(name);
  };
  for (const record of referrersOf(evidence, variable)) {
    const site = siteOf(evidence, record);
    const isRecord = site.category === 'data' && (isProgramSite(site) || site.name.startsWith('tuple'));
    if (isRecord && membersOf(evidence.referrers(), record).some(isCell)) return record;
  }
  return null;
}
