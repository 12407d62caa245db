// Two findings about the same memory are one finding.
import type { Finding } from '../../../shared/contract.ts';
import { ROOT } from '../../models/heap.ts';
import type { HeapEvidence } from './evidence.ts';

/** The copies are most of what piles up, and lie within it. */
function isMadeOf(evidence: HeapEvidence, pile: Finding, copies: Finding): boolean {
  if (pile.subject?.kind !== 'group' || copies.subject?.kind !== 'object') return false;
  if ((copies.bytes ?? 0) * 2 < (pile.bytes ?? 0)) return false;
  const [dominator, group] = [evidence.dominator(), evidence.retainedGroup()];
  for (let object = copies.subject.object; object !== ROOT; object = dominator[object])
    if (group[object] === pile.subject.group) return true;
  return false;
}

/** It stays a leak: sharing the values would only slow its growth. */
function joined(pile: Finding, copies: Finding): Finding {
  return {
    ...copies,
    kind: pile.kind,
    text: `${copies.text} They lie in one place. ${pile.title} ${pile.text}`,
    evidence: [...copies.evidence, ...pile.evidence],
    remedy: `${copies.remedy} ${pile.remedy}`,
    location: copies.location ?? pile.location,
  };
}

/** `given` came with the input, and are joined already. */
export function joinOverlaps(
  evidence: HeapEvidence,
  accumulations: Finding[],
  duplicates: Finding[],
  given: Finding[],
): Finding[] {
  const isGiven = (pile: Finding): boolean =>
    given.some((each) => each.rule === 'duplicates' && isMadeOf(evidence, pile, each));
  const apart = new Set(accumulations.filter((pile) => !isGiven(pile)));
  const findings = duplicates.map((copies) => {
    const pile = apart.values().find((each) => isMadeOf(evidence, each, copies));
    if (!pile) return copies;
    apart.delete(pile);
    return joined(pile, copies);
  });
  return [...apart, ...findings];
}
