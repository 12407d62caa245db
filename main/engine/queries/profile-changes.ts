// Compares two profiles by function.
import type { CompareQueries, FunctionChange } from '../../../shared/contract.ts';
import { keyWeights } from '../../analysis/calls/key-weights.ts';
import { totalsOf } from '../../analysis/weighted-tree.ts';
import { type CallsCache, changeBetween } from './calls.ts';
import { pageOf } from './common.ts';
import { functionRow, sortedFunctions } from './function-rows.ts';

export function profileChangeQueries(
  cache: CallsCache,
): Pick<CompareQueries, 'baselineProfiles' | 'functionChanges'> {
  return {
    baselineProfiles: () => cache.baseline()?.profiles ?? [],
    functionChanges(query) {
      const { calls, shape, ...own } = cache.compared(query);
      const [before, after] = [own.before, own.after].map((self) =>
        keyWeights(shape, calls.items.keys, self, totalsOf(shape.parent, self)),
      );
      const [self, total] = (['self', 'total'] as const).map((field) =>
        after[field].map((weight, key) => Math.abs(weight - before[field][key])),
      );
      const isListed = (key: number): boolean => before.total[key] !== 0 || after.total[key] !== 0;
      const toRow = (key: number): FunctionChange => ({
        ...functionRow(calls, key, after),
        selfBefore: changeBetween(before.self[key], after.self[key]).before,
        totalBefore: changeBetween(before.total[key], after.total[key]).before,
      });
      return pageOf(sortedFunctions(calls, isListed, { self, total }, query), query, toRow);
    },
  };
}
