import type { TreeQueries, TreeRef } from '../../../../shared/contract.ts';
import { matcher } from '../../../../shared/text/names.ts';
import { memoize } from '../../../models/memoize.ts';
import { changesView, samplesViews } from './call-views.ts';
import type { CallsCache } from '../../derived/call-trees.ts';
import { ComparedHeaps } from '../../derived/compared-heaps.ts';
import { growthSource } from './growth-tree.ts';
import type { Side } from '../compare/growth.ts';
import { retainedSource, stacksSource } from './tree-sources.ts';
import { type TreeView, wholeView } from './tree-views.ts';

const CACHED_TREES = 4;

export function treeQueries(
  current: Side,
  compared: () => ComparedHeaps | null,
  calls: CallsCache,
): TreeQueries {
  const { data, selections } = current;
  const samplesView = samplesViews(data, calls.own);
  const build = memoize(CACHED_TREES, ({ ref }: { ref: TreeRef; baseline?: string }): TreeView => {
    switch (ref.kind) {
      case 'retained':
        return wholeView(retainedSource(data, selections, ref.bottomUp));
      case 'stacks':
        return wholeView(stacksSource(data, ref.filter, ref.bottomUp));
      case 'growth':
        return wholeView(growthSource(compared() ?? new ComparedHeaps([current]), ref.bottomUp));
      case 'samples':
        return samplesView(ref, ref);
      case 'sample-changes':
        return changesView(calls.compared(ref), ref.bottomUp);
    }
  });
  const viewOf = (ref: TreeRef): TreeView => build({ ref, baseline: compared()?.sides[0].data.file.path });
  return {
    treeRows: ({ tree, parent, ...range }) => viewOf(tree).rows(parent, range),
    flame: ({ tree, focus, minShare, maxDepth }) => viewOf(tree).flame(focus, minShare, maxDepth),
    flameSlice: (query) => viewOf(query.tree).slice(query),
    flameSpan: ({ tree, focus, node }) => viewOf(tree).span(focus, node),
    followPath: ({ tree, path }) => viewOf(tree).follow(path),
    trunk: (tree) => viewOf(tree).trunk(),
    hotPath: ({ tree, focus }) => viewOf(tree).hotPath(focus),
    pathToFunction: ({ tree, frame }) => viewOf(tree).pathToFunction(frame),
    searchTree: ({ tree, text }) => viewOf(tree).search(matcher(text)),
  };
}
