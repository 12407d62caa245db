// A profile's call tree: top-down, bottom-up, in time order, and against a baseline's.
import type { FrameChoice, Named, SampleFilter, TreeItem, TreeMatches } from '../../../../shared/contract.ts';
import { lazy } from '../../../../shared/util/lazy.ts';
import { threadName } from '../../../../shared/text/threads.ts';
import { CallersTree } from '../../../analysis/calls/callers-tree.ts';
import { isInlinedClosure } from '../../../analysis/calls/frame-roles.ts';
import { heaviestCallOf, hottestCall, type ItemRoles, trunkEnd } from '../../../analysis/calls/hot-path.ts';
import { spansEndToEnd, spansInTime } from '../../../analysis/calls/sample-spans.ts';
import { TimeOrder } from '../../../analysis/calls/time-order.ts';
import { layOut } from '../../../analysis/tree.ts';
import { totalsOf, WeightedTree } from '../../../analysis/weighted-tree.ts';
import { gathered } from '../../../models/columns.ts';
import { memoize } from '../../../models/memoize.ts';
import type { TraceData } from '../../trace-data.ts';
import { type Calls, changeBetween, type ComparedCalls } from '../../derived/call-trees.ts';
import { profileRecord, type SampleChoice } from '../../derived/sample-weights.ts';
import {
  type Graph,
  type Landmarks,
  MAX_MATCHES,
  searchWhole,
  TreeView,
  type ViewParts,
} from './tree-views.ts';

/** Past its first level, a bottom-up search passes over what is lighter than this share of the tree, or deeper. */
const [MIN_SEARCHED_SHARE, MAX_SEARCHED_DEPTH] = [1e-3, 100];

function searchCallers(callers: CallersTree, isMatch: (item: number) => boolean): Omit<TreeMatches, 'total'> {
  const minWidth = callers.totalOf(0) * MIN_SEARCHED_SHARE;
  const found = new Set(callers.childrenOf(0).filter((node) => isMatch(callers.itemOf(node))));
  let [visited, seen] = [0, 1];
  layOut(callers, 0, { from: 0, to: Infinity, minWidth, lastRow: MAX_SEARCHED_DEPTH }, (node) => {
    visited++;
    seen += callers.childrenOf(node).length;
    if (node > 0 && isMatch(callers.itemOf(node))) found.add(node);
  });
  const nodes = [...found].sort((a, b) => callers.totalOf(b) - callers.totalOf(a)).slice(0, MAX_MATCHES);
  return { nodes: nodes.map((node) => callers.numberOf(node)), count: found.size, isPartial: visited < seen };
}

function itemRoles(calls: Calls): ItemRoles {
  const { names } = calls.items;
  // Asked for each node, so the answers are kept in a column: 1 for no, and 2 for yes.
  const remembered = (test: (item: number) => boolean) => {
    const known = new Uint8Array(names.length);
    return (item: number): boolean => (known[item] ||= test(item) ? 2 : 1) === 2;
  };
  return {
    isOwn: remembered((item) => calls.roleOf(item)?.origin === 'own' && !isInlinedClosure(names[item])),
    isIdle: remembered((item) => calls.roleOf(item)?.activity === 'idle' || names[item].name === '(program)'),
  };
}

function landmarksOf(calls: Calls, tree: WeightedTree, callers: CallersTree | null): Landmarks {
  const { keys } = calls.items;
  if (callers)
    return {
      nodeOf: (frame) =>
        callers.childrenOf(0).find((node) => keys.ofItem[callers.itemOf(node)] === keys.ofItem[frame]) ??
        null,
    };
  const roles = itemRoles(calls);
  return {
    nodeOf: (frame) => heaviestCallOf(tree, keys, keys.ofItem[frame]),
    trunkEnd: () => trunkEnd(tree, roles),
    hottestUnder: (top) => hottestCall(tree, keys, top, roles),
  };
}

function partsOf(
  calls: Calls,
  tree: WeightedTree,
  callers: CallersTree | null,
  rootName: string,
  wholeItem?: Int32Array,
): ViewParts {
  const { names: all, rootItem } = calls.items;
  const names = wholeItem ? Array.from(wholeItem, (item) => all[item]) : all;
  const itemAt = (own: number): TreeItem => {
    const item = wholeItem?.[own] ?? own;
    return item === rootItem
      ? { ...calls.itemAt(item), name: rootName, fullName: rootName }
      : calls.itemAt(item);
  };
  const search = (matches: (name: Named) => boolean): TreeMatches => {
    const topDown = searchWhole(tree, names, matches);
    if (!callers || topDown.count === 0) return topDown;
    return { ...searchCallers(callers, (item) => matches(names[item])), total: topDown.total };
  };
  return { tree: callers ?? tree, itemAt, search, ...(!wholeItem && landmarksOf(calls, tree, callers)) };
}

export function changesView({ calls, shape, before, after }: ComparedCalls, bottomUp: boolean): TreeView {
  const wider = after.slice();
  for (let node = 0; node < wider.length; node++) wider[node] = Math.max(before[node], after[node]);
  const tree = new WeightedTree(shape, wider, true);
  const callers = bottomUp ? new CallersTree(tree, calls.items.keys, [before, after]) : null;
  const totals = lazy(() => [before, after].map((self) => totalsOf(shape.parent, self)));
  return new TreeView({
    ...partsOf(calls, tree, callers, 'All threads'),
    // It starts at what grew most.
    hottestUnder: undefined,
    changeOf(node) {
      const [earlier, later] = callers?.otherTotalsOf(node) ?? totals().map((total) => total[node]);
      return changeBetween(earlier, later);
    },
  });
}

export function samplesViews(
  data: TraceData,
  calls: (choice: FrameChoice) => Calls,
): (
  filter: SampleFilter,
  order: { bottomUp: boolean; inTimeOrder?: boolean; standsAlone?: boolean },
) => TreeView {
  const placesOf = memoize(1, ({ profile, threads, ...choice }: SampleChoice & FrameChoice) => {
    const { hasTimes, unit } = profileRecord(data, profile);
    const samples = calls(choice).samplesOf({ side: 0, profile, threads });
    const weight = gathered(data.column('sampleWeight'), samples);
    const places = hasTimes
      ? spansInTime(gathered(data.column('sampleTime'), samples), unit === 'nanoseconds' ? weight : null)
      : spansEndToEnd(weight);
    return { hasTimes, places, nodes: gathered(calls(choice).nodeOfSample[0], samples) };
  });
  const orderOf = memoize(1, ({ profile, threads, transforms = [], ...choice }: SampleFilter) => {
    const { places, nodes } = placesOf({ profile, threads, ...choice });
    const { shape, target } = calls(choice).shapeOf(transforms);
    return new TimeOrder(shape.parent, nodes, target, places);
  });

  /** A range only decides which part of the thread's whole graph is shown. */
  function timeGraph({
    profile,
    threads,
    range,
    transforms,
    foldsInlined,
    hidesLibrary,
  }: SampleFilter): Graph {
    const { hasTimes, places } = placesOf({ profile, threads, foldsInlined, hidesLibrary });
    const order = orderOf({ profile, threads, transforms, foldsInlined, hidesLibrary });
    const { start, end } = (hasTimes && range) || {
      start: places.start.at(0) ?? 0,
      end: places.end.at(-1) ?? 0,
    };
    return {
      extent: end - start,
      startTime: hasTimes ? start : null,
      layOut(bounds, visit) {
        visit(0, 0, 0, end - start);
        return order.layOut(
          { ...bounds, from: start + bounds.from, to: start + bounds.to },
          (node, row, left, width) => {
            const from = Math.max(left, start);
            visit(node, row, from - start, Math.min(left + width, end) - from);
          },
        );
      },
      placeOf(node) {
        const run = order.longestRun(node, start, end);
        return run && { start: run.start - start, end: run.end - start };
      },
    };
  }

  return (filter, { bottomUp, inTimeOrder, standsAlone }) => {
    const pruned = standsAlone && !inTimeOrder ? calls(filter).prunedOf(filter) : null;
    const tree = pruned?.tree ?? calls(filter).treeOf(filter);
    const { threads } = filter;
    const several = threads ? `${threads.length} threads` : 'All threads';
    const rootName = threads?.length === 1 ? threadName(data.rows('sampledThreads')[threads[0]]) : several;
    if (inTimeOrder)
      return new TreeView({
        ...partsOf(calls(filter), tree, null, rootName),
        graph: () => timeGraph(filter),
      });
    const callers = bottomUp ? new CallersTree(tree, pruned?.keys ?? calls(filter).items.keys) : null;
    return new TreeView(partsOf(calls(filter), tree, callers, rootName, pruned?.wholeItem));
  };
}
