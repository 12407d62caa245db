// What the trials of real programs have in common.
import { formatCount } from '../../../shared/text/format.ts';
import type { Row } from '../rows.ts';

export const missingRow = (program: string, measure = 'Open'): Row => ({
  measure,
  result: '',
  of: `${program} is not installed`,
});

export const agreementRow = (measure: string, same: number, all: number): Row => ({
  measure,
  result: `${formatCount(same)} of ${formatCount(all)}`,
});

/** Source code of `count` numbered parts. */
export const times = (count: number, part: (n: number) => string) =>
  Array.from({ length: count }, (_, n) => part(n)).join('\n');
