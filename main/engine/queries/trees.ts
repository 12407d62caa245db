import type { TraceQueries, TreeNode, TreeRef } from '../../../shared/contract.ts';
import { remembering } from '../../../shared/lazy.ts';
import { matcher, pageOf } from './common.ts';
import { growthSource } from './growth-tree.ts';
import type { Side } from './growth.ts';
import { retainedSource, stacksSource, type TreeSource } from './tree-sources.ts';

const MAX_MATCHES = 1000;
const CACHED_TREES = 4;

function nodeAt({ tree, items, counts, changes }: TreeSource, node: number): TreeNode {
  const { name, subject } = items[tree.item[node]];
  return {
    ...name,
    node,
    parent: node === 0 ? null : tree.parent[node],
    depth: tree.depth[node],
    childCount: tree.childCount(node),
    count: counts[node] ?? 0,
    self: tree.self[node],
    total: tree.total[node],
    subject,
    ...(changes && { change: changes[node] }),
  };
}

export function treeQueries(
  current: Side,
  baselineOf: () => Side | null,
): Pick<TraceQueries, 'treeRows' | 'flame' | 'searchTree'> {
  const { data, selections } = current;
  const build = remembering(CACHED_TREES, ({ ref }: { ref: TreeRef; baseline?: string }): TreeSource => {
    switch (ref.kind) {
      case 'retained':
        return retainedSource(data, selections, ref.bottomUp);
      case 'stacks':
        return stacksSource(data, ref.filter, ref.bottomUp);
      case 'growth':
        return growthSource(baselineOf(), current, ref.bottomUp);
      case 'samples':
        throw new RangeError('This trace has no samples.');
    }
  });
  const sourceOf = (ref: TreeRef): TreeSource => build({ ref, baseline: baselineOf()?.data.file.path });
  return {
    treeRows({ tree, parent, ...range }) {
      const source = sourceOf(tree);
      return pageOf(source.tree.childrenOf(parent), range, (node: number) => nodeAt(source, node));
    },
    flame({ tree, focus, minShare, maxDepth }) {
      const source = sourceOf(tree);
      return {
        trail: source.tree.trail(focus).map((node) => nodeAt(source, node)),
        boxes: source.tree
          .layout(focus, minShare, maxDepth)
          .map(({ node, start }) => ({ ...nodeAt(source, node), start })),
      };
    },
    searchTree({ tree, text }) {
      const source = sourceOf(tree);
      const matches = matcher(text);
      const isMatch = source.items.map(({ name }) => matches(name));
      const { nodes, total } = source.tree.search((item) => isMatch[item]);
      return { nodes: nodes.slice(0, MAX_MATCHES), total };
    },
  };
}
