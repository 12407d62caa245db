import { bottomUp, TreeBuilder } from '../../../analysis/weighted-tree.ts';
import { lastingKey } from '../../../analysis/compare/name-tree.ts';
import type { ComparedHeaps } from '../../derived/compared-heaps.ts';
import { type Change, keyed, type TreeSource } from './tree-sources.ts';

/** The aligned retained trees of the first heap and the last. A node's own width is the larger of the two. */
export function growthSource(compared: ComparedHeaps, isBottomUp: boolean): TreeSource {
  const { parent, name, heaps } = compared.aligned();
  const items = keyed(
    name.map((own) => ({ name: own, subject: null })),
    lastingKey,
  );
  const own = parent.map((): Change => ({ before: 0, after: 0 }));
  const counts = parent.map(() => 0);
  const largest = parent.map(() => -1);
  heaps.forEach(({ groups, nodeOf }, heap) =>
    groups.forEach(({ name: { category }, count, self, total }, group) => {
      const [node, isLast] = [nodeOf[group], heap === heaps.length - 1];
      own[node][isLast ? 'after' : 'before'] += self;
      if (!isLast || category === 'frame' || count === 0) return;
      counts[node] += count;
      if (total <= largest[node]) return;
      largest[node] = total;
      items[node].subject = { kind: 'group', group };
    }),
  );
  const builder = new TreeBuilder(0);
  own.forEach(({ before, after }, node) => {
    if (node > 0) builder.child(parent[node], node, node);
    builder.addWeight(node, Math.max(before, after));
  });

  const merged = builder.build();
  const changes: Change[] = [];
  const add = (node: number, { before, after }: Change): void => {
    changes[node] = {
      before: (changes[node]?.before ?? 0) + before,
      after: (changes[node]?.after ?? 0) + after,
    };
  };
  if (!isBottomUp) {
    for (let node = own.length - 1; node >= 0; node--) {
      add(node, own[node]);
      if (node > 0) add(merged.parent[node], changes[node]);
    }
    return { tree: merged, items, counts, changes };
  }
  const invertedCounts: number[] = [];
  for (const change of own) add(0, change);
  const tree = bottomUp(
    merged,
    (item) => items[item].key,
    (node, origin) => {
      add(node, own[origin]);
      invertedCounts[node] = (invertedCounts[node] ?? 0) + counts[origin];
    },
  );
  return { tree, items, counts: invertedCounts, changes };
}
