import type { Named } from '../../shared/contract.ts';
import { formatCount } from '../../shared/text/format.ts';

export const APPROXIMATE_HINT = 'Approximate: named after the nearest symbol';

/** ` × 2,400,000`, or nothing for one. */
export function times(count: number): string {
  return count > 1 ? ` × ${formatCount(count)}` : '';
}

export function shortName({ name, approximate }: Named): string {
  return approximate ? `≈ ${name}` : name;
}
