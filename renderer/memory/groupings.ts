import type { Grouping, GrowthGrouping } from '../../shared/contract.ts';

export const GROUPINGS: [Grouping, string][] = [
  ['type', 'Types'],
  ['source', 'Allocation sites'],
  ['module', 'Modules'],
];

/** The heading of the first column. */
export const NAME_TITLES: Record<GrowthGrouping, string> = {
  type: 'Type',
  source: 'Built',
  module: 'Module',
  holder: 'Holder',
};
