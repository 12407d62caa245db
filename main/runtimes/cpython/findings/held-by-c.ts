// What only C code holds has no container to bound.
import type { Finding } from '../../../../shared/contract.ts';
import { claimNamed } from '../../../../shared/contract/heap-claims.ts';
import { type HeapEvidence, siteOf } from '../../../analysis/findings/evidence.ts';

/** The name of the root of the objects that have more references than were found. */
export const C_ROOT = 'Held by C code';

export function withCRemedy(evidence: HeapEvidence, finding: Finding): Finding {
  const held = claimNamed(finding.heapClaims ?? [], 'charged')?.held.at(0);
  if (held?.holder.by !== 'self' || siteOf(evidence, held.object).mergeKey !== C_ROOT) return finding;
  return {
    ...finding,
    text: `${finding.text} Their reference counts are higher than the references that were found in Python’s objects and frames.`,
    remedy:
      'Tell from their types which extension makes or takes them. It may keep them on purpose, or lack a `Py_DECREF`. Compare two dumps to see whether they grow.',
  };
}
