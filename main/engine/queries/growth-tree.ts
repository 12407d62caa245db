import type { Named } from '../../../shared/contract.ts';
import { bottomUp, TreeBuilder } from '../../analysis/weighted-tree.ts';
import { placeKey } from './common.ts';
import type { Side } from './growth.ts';
import { type Change, keyed, retainedSource, type TreeSource } from './tree-sources.ts';

/** A thread moves on between two dumps, so the frame that holds some data is seldom the same one. */
const isPassing = ({ category }: Named): boolean => category === 'frame';

/** Which place built most of a type's objects can change too. */
const lastingKey = (item: Named): string =>
  item.category === 'thunk' || item.category === 'function' ? placeKey(item) : item.name;

/** Merges two retained trees by the names along their paths. A node's own width is the larger of the two. */
export function growthSource(baseline: Side | null, current: Side, isBottomUp: boolean): TreeSource {
  const sides = [current, ...(baseline ? [baseline] : [])].map(({ data, selections }) =>
    retainedSource(data, selections, false),
  );
  const items = keyed(
    sides.flatMap((side, index) =>
      side.items.map(({ name, subject }) => ({ name, subject: index === 0 ? subject : null })),
    ),
    lastingKey,
  );
  const builder = new TreeBuilder(0);
  const own: Change[] = [];
  const counts: number[] = [];
  sides.forEach(({ tree, counts: sideCounts }, index) => {
    const firstItem = index * sides[0].items.length;
    const nodeOf = new Int32Array(tree.parent.length);
    tree.self.forEach((bytes, from) => {
      const item = firstItem + tree.item[from];
      const above = from === 0 ? 0 : nodeOf[tree.parent[from]];
      const isLeftOut = from === 0 || isPassing(items[item].name);
      const node = (nodeOf[from] = isLeftOut ? above : builder.child(above, items[item].key, item));
      (own[node] ??= { before: 0, after: 0 })[index === 0 ? 'after' : 'before'] += bytes;
      counts[node] = (counts[node] ?? 0) + (index === 0 && !isLeftOut ? sideCounts[from] : 0);
    });
  });
  own.forEach(({ before, after }, node) => builder.addWeight(node, Math.max(before, after)));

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
