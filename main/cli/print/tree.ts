export interface TreeRow<Node> {
  node: Node;
  /** 0 for the tops. */
  depth: number;
  /** The branches to draw before it. */
  prefix: string;
}

/** Walks a forest depth first. */
export function* treeRows<Node>(
  tops: Node[],
  childrenOf: (node: Node, depth: number) => Node[],
): Generator<TreeRow<Node>> {
  const pending = tops.toReversed().map((node) => ({ node, depth: 0, prefix: '', indent: '' }));
  for (let row = pending.pop(); row; row = pending.pop()) {
    yield row;
    const { depth, indent } = row;
    for (const [fromLast, node] of childrenOf(row.node, depth).toReversed().entries()) {
      const [branch, below] = fromLast === 0 ? ['└ ', '  '] : ['├ ', '│ '];
      pending.push({ node, depth: depth + 1, prefix: indent + branch, indent: indent + below });
    }
  }
}
