// The findings of a comparison, as `diff` gives them.
import { changeOf, claimLocation, claimText } from '../../../shared/text/change-claims.ts';
import type { ChangeClaim, Named } from '../../../shared/contract.ts';
import { placeFields } from '../print/cells.ts';
import type { Line } from '../print/text.ts';
import { wrap } from '../print/wrap.ts';

function factsOf(claim: ChangeClaim): { named: Named | null; series: number[] } {
  if (claim.kind === 'threads') return { named: claim.place, series: claim.counts };
  if (claim.kind === 'function') return { named: claim.function, series: claim.self };
  return { named: claim.kind === 'holder' ? claim.holder : claim.type, series: claim.bytes };
}

export function findingJson(claim: ChangeClaim): object {
  const { named, series } = factsOf(claim);
  const bytes = claim.kind === 'threads' ? claim.held?.bytes : 'bytes' in claim && claim.bytes;
  return {
    kind: claim.kind,
    text: claimText(claim).replaceAll('`', ''),
    name: named?.fullName ?? null,
    series,
    bytes: bytes ? changeOf(bytes) : null,
    ...placeFields({ location: claimLocation(claim) }),
  };
}

export function* findingLines(claims: ChangeClaim[]): Generator<Line> {
  if (claims.length > 0) yield [];
  for (const claim of claims) yield* wrap(['• '], [claimText(claim).replaceAll('`', '')]);
}
