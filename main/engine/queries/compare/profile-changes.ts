// Compares two profiles by function.
import type { CompareQueries, FunctionChange, FunctionChangeQuery } from '../../../../shared/contract.ts';
import { formatShare } from '../../../../shared/text/format.ts';
import { keyWeights } from '../../../analysis/calls/key-weights.ts';
import { clearChanges, functionClaims } from '../../../analysis/compare/profile-claims.ts';
import { totalsOf } from '../../../analysis/weighted-tree.ts';
import { type Calls, type CallsCache, changeBetween, type ComparedCalls } from '../../derived/call-trees.ts';
import { pageOf } from '../common.ts';
import { functionRow, sortedFunctions } from '../profiles/function-rows.ts';

/** A difference this large, in the share that has no symbols, makes functions seem new or gone. */
const MAX_NAMELESS_GAP = 0.25;
const MIN_COMMON_SHARE = 0.05;
/** More functions than this cannot each have changed by enough to stand out. */
const MAX_CANDIDATES = 100;

/** What importers and profilers call code that has no symbol: `[unknown]`, `[libc.so.6]`, `app+0x1f0`. */
const NAMELESS = /^\[[^ ]*\]$|(?:^|\+)0x[\da-f]+$|^\?+$/;

/** By key. */
type Weights = ReturnType<typeof keyWeights>;

function weightsOf({ calls, shape, before, after }: ComparedCalls): Weights[] {
  return [before, after].map((self) =>
    keyWeights(shape, calls.items.keys, self, totalsOf(shape.parent, self)),
  );
}

function changeRow(calls: Calls, [before, after]: Weights[], key: number): FunctionChange {
  return {
    ...functionRow(calls, key, after),
    selfBefore: changeBetween(before.self[key], after.self[key]).before,
    totalBefore: changeBetween(before.total[key], after.total[key]).before,
  };
}

function sortedChanges(
  calls: Calls,
  [before, after]: Weights[],
  { sort, text, decreasesFirst = false }: Pick<FunctionChangeQuery, 'sort' | 'text' | 'decreasesFirst'>,
): number[] {
  const isListed = (key: number): boolean => before.total[key] !== 0 || after.total[key] !== 0;
  if (sort === 'before' || sort === 'after')
    return sortedFunctions(calls, isListed, sort === 'before' ? before : after, { sort: 'self', text });
  const change = (field: 'self' | 'total', key: number): number =>
    after[field][key] - changeBetween(before[field][key], after[field][key]).before;
  const [self, total] = (['self', 'total'] as const).map((field) =>
    after[field].map((_, key) => Math.abs(change(field, key))),
  );
  const keys = sortedFunctions(calls, isListed, { self, total }, { sort, text });
  if (sort === 'name') return keys;
  const comesFirst = (key: number): boolean => (decreasesFirst ? -1 : 1) * change(sort, key) > 0;
  return [...keys.filter(comesFirst), ...keys.filter((key) => !comesFirst(key))];
}

/** Why the functions of two profiles do not correspond. */
function mismatches({ items, heaviestItem }: Calls, weights: Weights[]): string[] {
  const shares = (counts: (key: number) => boolean): number[] =>
    weights.map(({ self }) => {
      const whole = self.reduce((sum, weight) => sum + weight, 0);
      return self.reduce((sum, weight, key) => sum + (weight > 0 && counts(key) ? weight : 0), 0) / whole;
    });
  const nameless = shares((key) => NAMELESS.test(items.names[heaviestItem[key]].name));
  if (Math.abs(nameless[0] - nameless[1]) > MAX_NAMELESS_GAP) {
    const [earlier, later] = nameless.map((share) => formatShare(share, 1));
    return [
      `Code without symbols is ${earlier} of the earlier profile and ${later} of the later, so functions may seem new or gone only for lack of a name. Compare profiles that both have symbols.`,
    ];
  }
  const mapped = shares((key) => items.names[heaviestItem[key]].isMapped === true);
  if (mapped.includes(0) && Math.max(...mapped) >= MIN_COMMON_SHARE) {
    const [has, lacks] = mapped[0] > 0 ? ['earlier', 'later'] : ['later', 'earlier'];
    return [
      `A source map was applied to the ${has} profile but not to the ${lacks}, so their functions do not correspond. Add the ${lacks} build’s folder as a source folder.`,
    ];
  }
  const common = shares((key) => weights.every(({ total }) => total[key] > 0));
  return common.every((share) => share < MIN_COMMON_SHARE)
    ? [
        'Almost none of the self weight is in functions that both profiles have. They may be of different programs or runtimes.',
      ]
    : [];
}

/** Of the functions whose heaviest item `fits`. */
function changesOf(
  compared: ComparedCalls,
  weights: Weights[],
  fits: (item: number) => boolean,
): FunctionChange[] {
  const [{ calls, profiles, scale }, [before, after]] = [compared, weights];
  const self = after.self.map((weight, key) => Math.abs(weight - before.self[key]));
  const keys = sortedFunctions(calls, (key) => self[key] > 0, { self, total: self }, { sort: 'self' }).slice(
    0,
    MAX_CANDIDATES,
  );
  const rows = keys.map((key) => changeRow(calls, weights, key));
  const fitting = new Set(rows.filter((_, at) => fits(calls.heaviestItem[keys[at]])));
  return clearChanges(rows, profiles[0], profiles[1], scale).filter((row) => fitting.has(row));
}

export function profileChangeQueries(
  cache: CallsCache,
): Pick<CompareQueries, 'baselineProfiles' | 'functionChanges' | 'profileFindings'> {
  return {
    baselineProfiles: () => cache.baseline()?.profiles ?? [],
    functionChanges(query) {
      const compared = cache.compared(query);
      const [{ calls }, weights] = [compared, weightsOf(compared)];
      return pageOf(sortedChanges(calls, weights, query), query, (key: number) =>
        changeRow(calls, weights, key),
      );
    },
    profileFindings(query) {
      const compared = cache.compared(query);
      const [{ calls, profiles, scale }, weights] = [compared, weightsOf(compared)];
      const warnings = mismatches(calls, weights);
      // Weights of two metrics, such as cycles and page faults, have no difference to speak of.
      const areAlike = scale !== 1 || profiles[0].name === profiles[1].name;
      if (warnings.length > 0 || !areAlike) return { claims: [], warnings };
      // Less idleness is what a slower function leaves, and more of it is no regression.
      const isBusy = (item: number): boolean => calls.roleOf(item)?.activity !== 'idle';
      const isOwn = (item: number): boolean => calls.roleOf(item)?.origin === 'own';
      const shown = changesOf(compared, weights, isBusy);
      const claimsOf = (plain: FunctionChange[], owned: FunctionChange[]) => ({
        claims: functionClaims(plain, owned, profiles[1], scale),
        warnings,
      });
      if (query.hidesLibrary) {
        const owned = changesOf(compared, weights, isOwn);
        return claimsOf(
          shown.filter((row) => !owned.some(({ id }) => id === row.id)),
          owned,
        );
      }
      // A transform may name a library's function, which could not be found once that is hidden.
      if (query.transforms?.length || !calls.hasLibrary()) return claimsOf(shown, []);
      const hidden = cache.compared({ ...query, hidesLibrary: true });
      return claimsOf(shown, changesOf(hidden, weightsOf(hidden), isOwn));
    },
  };
}
