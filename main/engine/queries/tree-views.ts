// Answers the contract's three questions about a tree, whether it is held whole or grows as it is looked at.
import type { Flame, Named, Page, Range, TreeMatches, TreeNode } from '../../../shared/contract.ts';
import { type CallersNode, CallersTree } from '../../analysis/callers-tree.ts';
import { pageOf } from './common.ts';
import type { TreeSource } from './tree-sources.ts';

export interface TreeView {
  rows(parent: number, range: Range): Page<TreeNode>;
  flame(focus: number, minShare: number, maxDepth: number): Flame;
  search(matches: (name: Named) => boolean): TreeMatches;
}

/** Past its first level, a bottom-up search passes over what is lighter than this share of the tree. */
const MIN_SEARCHED_SHARE = 1e-4;

export function wholeView({ tree, items, counts, changes }: TreeSource): TreeView {
  const nodeAt = (node: number): TreeNode => ({
    ...items[tree.item[node]].name,
    node,
    parent: node === 0 ? null : tree.parent[node],
    depth: tree.depth[node],
    childCount: tree.childCount(node),
    count: counts[node] ?? 0,
    self: tree.self[node],
    total: tree.total[node],
    subject: items[tree.item[node]].subject,
    ...(changes && { change: changes[node] }),
  });
  return {
    rows: (parent, range) => pageOf(tree.childrenOf(parent), range, nodeAt),
    flame: (focus, minShare, maxDepth) => ({
      trail: tree.trail(focus).map(nodeAt),
      boxes: tree.layout(focus, minShare, maxDepth).map(({ node, start }) => ({ ...nodeAt(node), start })),
    }),
    search(matches) {
      const isMatch = items.map(({ name }) => matches(name));
      return tree.search((item) => isMatch[item]);
    },
  };
}

/** A top-down source, seen bottom-up. */
export function callersView({ tree, items }: TreeSource): TreeView {
  const callers = new CallersTree(tree, (item) => items[item].key);
  const nodeAt = (node: CallersNode): TreeNode => ({
    ...items[node.item].name,
    node: node.node,
    parent: node.parent?.node ?? null,
    depth: node.depth,
    childCount: callers.childrenOf(node).length,
    count: 0,
    self: callers.selfOf(node),
    total: node.total,
    subject: items[node.item].subject,
  });
  return {
    rows: (parent, range) => pageOf(callers.childrenOf(callers.at(parent)), range, nodeAt),
    flame(focus, minShare, maxDepth) {
      const top = callers.at(focus);
      const trail: TreeNode[] = [];
      for (let step: CallersNode | null = top; step; step = step.parent) trail.push(nodeAt(step));
      const boxes = callers.below(top, top.total * minShare, maxDepth);
      return { trail: trail.reverse(), boxes: boxes.map(({ node, start }) => ({ ...nodeAt(node), start })) };
    },
    search(matches) {
      const isMatch = items.map(({ name }) => matches(name));
      const root = callers.at(0);
      const nodes = callers
        .childrenOf(root)
        .flatMap((first) => callers.below(first, root.total * MIN_SEARCHED_SHARE, Infinity))
        .flatMap(({ node }) => (isMatch[node.item] ? [node] : []))
        .sort((a, b) => b.total - a.total);
      return { nodes: nodes.map(({ node }) => node), total: tree.search((item) => isMatch[item]).total };
    },
  };
}
