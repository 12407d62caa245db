// The trees that flame graphs and tree tables show, each built from its own model.
import type { Named, Subject, ThreadFilter } from '../../../shared/contract.ts';
import { bottomUp, TreeBuilder, WeightedTree } from '../../analysis/weighted-tree.ts';
import { Interner } from '../../models/interning.ts';
import { NO_STACK } from '../../models/stacks.ts';
import type { TraceData } from '../trace-data.ts';
import { named, placeKey, plainName } from './common.ts';
import type { Side } from './growth.ts';
import type { Selections } from './selection.ts';
import { matchingThreads } from './threads.ts';

export interface TreeSource {
  tree: WeightedTree;
  /** What the tree's items stand for. */
  items: { name: Named; subject: Subject | null; /** Items with one key merge. */ key: number }[];
  /** By node. */
  counts: number[];
  changes?: { before: number; after: number }[];
}

function keyed(
  items: Omit<TreeSource['items'][number], 'key'>[],
  keyText: (name: Named) => string,
): TreeSource['items'] {
  const keys = new Interner<string, null>();
  return items.map((item) => ({ ...item, key: keys.intern(keyText(item.name), () => null) }));
}

export function retainedSource(data: TraceData, selections: Selections, isBottomUp: boolean): TreeSource {
  const groups = data.rows('retainedGroups');
  const items = keyed(
    groups.map(({ role }, group) => {
      const subject: Subject = { kind: 'group', group };
      return { name: selections.name(subject), subject: role === 'objects' ? subject : null };
    }),
    placeKey,
  );
  const tree = new WeightedTree(
    Int32Array.from(groups, ({ parent }) => parent),
    Int32Array.from(groups.keys()),
    Float64Array.from(groups, ({ self }) => self),
  );
  if (!isBottomUp) return { tree, items, counts: groups.map(({ count }) => count) };
  // A merged node selects the group that adds most to it, and counts the objects whose bytes it shows.
  const counts: number[] = [];
  const inverted = bottomUp(
    tree,
    (item) => items[item].key,
    (node, origin) => {
      counts[node] = (counts[node] ?? 0) + groups[origin].count;
    },
  );
  return { tree: inverted, items, counts };
}

export function stacksSource(data: TraceData, filter: ThreadFilter, isBottomUp: boolean): TreeSource {
  const frames = data
    .rows('frames')
    .map((record, frame) => ({ name: named(record), subject: { kind: 'frame', frame } as const }));
  const items = keyed([...frames, { name: plainName('All threads'), subject: null }], placeKey);
  const [parent, frame, repeat] = [
    data.column('stackParent'),
    data.column('stackFrame'),
    data.column('stackRepeat'),
  ];
  const threadsAt = new Int32Array(parent.length);
  const isUsed = new Uint8Array(parent.length);
  for (const thread of matchingThreads(data, filter)) {
    const { stack } = data.rows('threads')[thread];
    if (stack === NO_STACK) continue;
    threadsAt[stack]++;
    for (let entry = stack; entry !== NO_STACK && !isUsed[entry]; entry = parent[entry]) isUsed[entry] = 1;
  }

  const builder = new TreeBuilder(frames.length);
  const nodeOf = new Int32Array(parent.length);
  const runLength = new Int32Array(parent.length);
  const counts = [0];
  for (let entry = 0; entry < parent.length; entry++) {
    if (!isUsed[entry]) continue;
    const outer = parent[entry];
    const { key } = items[frame[entry]];
    // Neighbours that look the same are one run, even if their addresses differ.
    const continues = outer !== NO_STACK && items[frame[outer]].key === key;
    const node = continues
      ? nodeOf[outer]
      : builder.child(outer === NO_STACK ? 0 : nodeOf[outer], key, frame[entry]);
    nodeOf[entry] = node;
    runLength[entry] = repeat[entry] + (continues ? runLength[outer] : 0);
    counts[node] = Math.max(counts[node] ?? 0, runLength[entry]);
    builder.addWeight(node, threadsAt[entry]);
  }
  const tree = builder.build();
  if (!isBottomUp) return { tree, items, counts };
  const invertedCounts: number[] = [];
  const inverted = bottomUp(
    tree,
    (item) => items[item].key,
    (node, _origin, step) => {
      invertedCounts[node] = Math.max(invertedCounts[node] ?? 0, counts[step]);
    },
  );
  return { tree: inverted, items, counts: invertedCounts };
}

/** Merges two retained trees by the names along their paths. A node's own width is the larger of the two. */
export function growthSource(baseline: Side | null, current: Side, isBottomUp: boolean): TreeSource {
  const sides = [current, ...(baseline ? [baseline] : [])].map(({ data, selections }) =>
    retainedSource(data, selections, false),
  );
  const items = keyed(
    sides.flatMap((side, index) =>
      side.items.map(({ name, subject }) => ({ name, subject: index === 0 ? subject : null })),
    ),
    placeKey,
  );
  const builder = new TreeBuilder(0);
  const own: { before: number; after: number }[] = [];
  const counts: number[] = [];
  sides.forEach(({ tree, counts: sideCounts }, index) => {
    const firstItem = index * sides[0].items.length;
    const nodeOf = new Int32Array(tree.parent.length);
    tree.self.forEach((bytes, from) => {
      const item = firstItem + tree.item[from];
      const node = (nodeOf[from] =
        from === 0 ? 0 : builder.child(nodeOf[tree.parent[from]], items[item].key, item));
      (own[node] ??= { before: 0, after: 0 })[index === 0 ? 'after' : 'before'] += bytes;
      counts[node] = (counts[node] ?? 0) + (index === 0 ? sideCounts[from] : 0);
    });
  });
  own.forEach(({ before, after }, node) => builder.addWeight(node, Math.max(before, after)));

  const merged = builder.build();
  const changes: { before: number; after: number }[] = [];
  const add = (node: number, { before, after }: { before: number; after: number }): void => {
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
