// What findings on memory that is held but not used have in common. Their figures are rows of the process's account.
import type { Finding, FindingRule, MemoryPart } from '../../../shared/contract.ts';
import type { HeapEvidence } from './evidence.ts';

/** The sum of the parts of those names, and how much of it was resident where that is known. */
export function partsNamed(
  { memory }: HeapEvidence,
  ...names: string[]
): { bytes: number; resident: number } {
  const parts = memory?.parts.filter(({ name }) => names.includes(name)) ?? [];
  const sum = (amount: (part: MemoryPart) => number): number =>
    parts.reduce((all, part) => all + amount(part), 0);
  return { bytes: sum(({ bytes }) => bytes), resident: sum(({ bytes, resident }) => resident ?? bytes) };
}

/** Whether it is much in itself, and much of what the process had resident. */
export const isMuchUnused = ({ memory }: HeapEvidence, resident: number, leastBytes: number): boolean =>
  resident >= Math.max(leastBytes, (memory?.resident ?? 0) * 0.2);

export function unusedFinding(
  rule: FindingRule,
  bytes: number,
  words: Pick<Finding, 'title' | 'text' | 'remedy'>,
): Finding {
  return {
    kind: 'waste',
    rule,
    ...words,
    evidence: [],
    bytes,
    location: null,
    subject: null,
    deadlock: null,
  };
}
