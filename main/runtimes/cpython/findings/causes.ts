// Why a holder in a Python heap is large.
import type { Claim } from '../../../../shared/contract/heap-claims.ts';
import { formatBytes, plural } from '../../../../shared/text/format.ts';
import { fact, type HeapEvidence, objectAt, siteOf } from '../../../analysis/findings/evidence.ts';
import { type Cause, causeOf, keptBy, MOST, type PileView } from '../../../analysis/findings/heap/causes.ts';
import { lineOf } from '../../../analysis/findings/heap/finding-lines.ts';
import type { Site } from '../../../models/heap.ts';
import { referrerAt, referrerCount } from '../../../models/referrers.ts';

/** Ends the name of the site of an array that shows less than a sixteenth of its base. */
export const SMALL_VIEW = ' (small view)';
export const LRU_CACHE = '_lru_cache_wrapper';
export const LRU_LINK = '_lru_list_elem';
/** More views may show most of their base between them, and then copies save nothing. */
const MAX_VIEWS = 4;

export const fieldOf = (evidence: HeapEvidence, object: number, name: string): number | undefined =>
  evidence.strongTargetsOf(object).find((target) => evidence.referenceName(object, target) === name);

const isMostOf = ({ piles, pile }: PileView, object: number): boolean =>
  piles.at(object) === pile && piles.tree.weight[object] >= pile.bytes * MOST;

/** The largest of each wanted kind, if it leads to most of the pile. */
const mainObjects = (view: PileView, isWanted: (site: Site) => boolean): number[] =>
  view.makeup.byKind.flatMap(({ site, example }) =>
    isWanted(site) && isMostOf(view, example) ? example : [],
  );

function findViewed({ evidence, piles, pile, makeup }: PileView): Claim<'viewed'> | null {
  if (!makeup.bySite.some(({ site }) => site.name.endsWith(SMALL_VIEW))) return null;
  const isView = evidence.sites.map(({ name }) => name.endsWith(SMALL_VIEW));
  const isArray = evidence.sites.map(({ category }) => category === 'bytes');
  const [site, size, referrers] = [evidence.site(), evidence.size(), evidence.referrers()];
  const claim: Claim<'viewed'> = { claim: 'viewed', count: 0, bytes: 0, example: 0 };
  for (const base of piles.members(pile)) {
    const view = piles.tree.parent[base];
    if (!isView[site[view]] || !isArray[site[base]]) continue;
    const length = referrerCount(referrers, base);
    if (
      length > MAX_VIEWS ||
      !Array.from({ length }, (_, at) => referrerAt(referrers, base, at)).every((one) => isView[site[one]])
    )
      continue;
    claim.count++;
    claim.bytes += size[base];
    claim.example ||= view;
  }
  return claim.bytes >= pile.bytes * MOST ? claim : null;
}

const ARRAY_VIEWS = causeOf('viewed', 'contents', findViewed, (_, { count, bytes, example }) => ({
  rule: 'array-views',
  text: `Only views refer to ${plural(count, 'NumPy array')} (${formatBytes(bytes)}), and each view shows less than a sixteenth of its array.`,
  remedy:
    'A slice of an array, or of a pandas `DataFrame` or `Series`, keeps the whole. Call `.copy()` on the part that is to be kept.',
  facts: [fact('One view', null, objectAt(example))],
  line: null,
}));

const isTraceback = ({ fullName, module }: Site): boolean =>
  fullName === 'traceback' && module === 'builtins';

const SAVED_EXCEPTIONS = causeOf(
  'captured',
  'contents',
  (view) => keptBy(view, isTraceback),
  ({ evidence }, { site, bytes }) =>
    isTraceback(evidence.sites[site])
      ? {
          rule: 'saved-exceptions',
          text: `Tracebacks lead to ${formatBytes(bytes)} of it: an exception keeps the frames that it passed, with all their locals.`,
          remedy:
            'Keep the text of an exception (`str(error)` or `traceback.format_exception(error)`) in place of the exception, or set its `__traceback__` to `None`.',
          facts: [],
          line: null,
        }
      : null,
);

/** Of `asyncio.Queue` and of `queue.Queue`: the fields that lead to its items, and to those who wait for one. */
const QUEUE_FIELDS = [
  [['_queue'], ['_getters']],
  [['queue'], ['not_empty', '_waiters']],
];

function findBacklog(view: PileView): Claim<'backlog'> | null {
  const { evidence } = view;
  for (const queue of mainObjects(view, ({ category }) => category === 'data'))
    for (const paths of QUEUE_FIELDS) {
      const [items, waiters] = paths.map((path) =>
        path.reduce<number | undefined>((from, name) => from && fieldOf(evidence, from, name), queue),
      );
      if (items && waiters && isMostOf(view, items))
        return {
          claim: 'backlog',
          queue,
          items,
          waiters,
          isAwaited: evidence.strongTargetsOf(waiters).length > 0,
        };
    }
  return null;
}

const QUEUE_BACKLOG = causeOf('backlog', 'structure', findBacklog, (_, { isAwaited }) => ({
  rule: 'queue-backlog',
  text: `Most of it is items that were put in a queue and have not been taken.${isAwaited ? '' : ' Nothing is waiting in its `get`: its consumers are busy, or there are none.'}`,
  remedy:
    'Check that its consumer still runs, and keeps up. Give the queue a `maxsize`, so that producers wait or are refused when it is full.',
  facts: [],
  line: null,
}));

function findMemoized(view: PileView): Claim<'memoized'> | null {
  const { evidence } = view;
  for (const cache of mainObjects(view, ({ name }) => name === LRU_CACHE)) {
    const table = evidence
      .strongTargetsOf(cache)
      .find((one) => siteOf(evidence, one).name === 'dict' && isMostOf(view, one));
    // Its attributes are in a dictionary too.
    if (table === undefined || table === fieldOf(evidence, cache, '__dict__')) continue;
    const isBounded = evidence.strongTargetsOf(table).some((one) => siteOf(evidence, one).name === LRU_LINK);
    return { claim: 'memoized', cache, table, isBounded };
  }
  return null;
}

const FUNCTION_CACHE = causeOf(
  'memoized',
  'structure',
  findMemoized,
  ({ evidence, charged }, { cache, isBounded }) => {
    const isMethod = charged.held.some(
      ({ object, holder }) =>
        object === cache &&
        holder.by === 'field' &&
        siteOf(evidence, holder.steps.at(-1) ?? 0).name.startsWith('class '),
    );
    const bound = isBounded ? 'lower its `maxsize`' : 'give it a `maxsize`';
    return {
      rule: 'function-cache',
      text: `Most of it is the arguments and results that ${isBounded ? 'a bounded' : 'an unbounded'} \`lru_cache\` keeps.${isMethod ? ' It is on a method, so its keys keep each `self` alive.' : ''}`,
      remedy: isMethod
        ? `Keep the cache in the instance, as \`cached_property\` does, so that it is freed with that. Or ${bound}.`
        : `Call \`cache_clear\` when its results are done with, or ${bound}.`,
      facts: [],
      line: lineOf(siteOf(evidence, cache), 'the cached function'),
    };
  },
);

export const PYTHON_CAUSES: Cause[] = [QUEUE_BACKLOG, FUNCTION_CACHE, ARRAY_VIEWS, SAVED_EXCEPTIONS];
