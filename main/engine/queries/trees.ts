import type { SampleFilter, TreeQueries, TreeRef } from '../../../shared/contract.ts';
import { remembering } from '../../../shared/lazy.ts';
import { matcher } from './common.ts';
import { growthSource } from './growth-tree.ts';
import type { Side } from './growth.ts';
import { retainedSource, samplesSource, stacksSource } from './tree-sources.ts';
import { callersView, type TreeView, wholeView } from './tree-views.ts';

const MAX_MATCHES = 1000;
const CACHED_TREES = 4;

export function treeQueries(current: Side, baselineOf: () => Side | null): TreeQueries {
  const { data, selections } = current;
  const calls = remembering(1, (filter: SampleFilter) => samplesSource(data, filter));
  const build = remembering(CACHED_TREES, ({ ref }: { ref: TreeRef; baseline?: string }): TreeView => {
    switch (ref.kind) {
      case 'retained':
        return wholeView(retainedSource(data, selections, ref.bottomUp));
      case 'stacks':
        return wholeView(stacksSource(data, ref.filter, ref.bottomUp));
      case 'growth':
        return wholeView(growthSource(baselineOf(), current, ref.bottomUp));
      case 'samples':
        return (ref.bottomUp ? callersView : wholeView)(
          calls({ profile: ref.profile, threads: ref.threads }),
        );
    }
  });
  const viewOf = (ref: TreeRef): TreeView => build({ ref, baseline: baselineOf()?.data.file.path });
  return {
    treeRows: ({ tree, parent, ...range }) => viewOf(tree).rows(parent, range),
    flame: ({ tree, focus, minShare, maxDepth }) => viewOf(tree).flame(focus, minShare, maxDepth),
    searchTree({ tree, text }) {
      const { nodes, total } = viewOf(tree).search(matcher(text));
      return { nodes: nodes.slice(0, MAX_MATCHES), total };
    },
  };
}
