import type { Finding } from './contract.ts';
import { plural } from './format.ts';

/** Those that were left out count too. */
export const findingCount = (findings: Finding[]): number =>
  findings.reduce((count, { omitted }) => count + 1 + (omitted ?? 0), 0);

export const omittedText = (omitted: number): string =>
  `${plural(omitted, 'more finding of this kind is', 'more findings of this kind are')} not shown.`;
