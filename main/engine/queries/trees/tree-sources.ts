// The trees that flame graphs and tree tables show, each built from its own model.
import type { Named, Subject, ThreadFilter, TreeNode } from '../../../../shared/contract.ts';
import { named, plainName } from '../../../../shared/text/names.ts';
import { bottomUp, shapeOf, TreeBuilder, WeightedTree } from '../../../analysis/weighted-tree.ts';
import { firstIndexes } from '../../../models/columns.ts';
import { Interner } from '../../../models/interning.ts';
import { markStack, NO_STACK } from '../../../models/stacks.ts';
import type { TraceData } from '../../trace-data.ts';
import { placeKey } from '../common.ts';
import type { Selections } from '../../derived/selections.ts';
import { matchingThreads } from '../threads/threads.ts';

export type Change = NonNullable<TreeNode['change']>;

export interface TreeSource {
  tree: WeightedTree;
  /** What the tree's items stand for. */
  items: {
    name: Named;
    subject: Subject | null;
    /** Items with one key merge. */ key: number;
    /** If its place is not enough to tell it from its siblings. */ id?: string;
  }[];
  /** By node. */
  counts: number[];
  changes?: Change[];
}

export function keyed(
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
  const timesSeen = new Map<string, number>();
  items.forEach((item, group) => {
    const kind = `${groups[group].parent} ${item.key}`;
    const earlier = timesSeen.get(kind) ?? 0;
    timesSeen.set(kind, earlier + 1);
    if (earlier > 0) item.id = `${placeKey(item.name)}\0${earlier}`;
  });
  const tree = new WeightedTree(
    shapeOf(
      Int32Array.from(groups, ({ parent }) => parent),
      firstIndexes(groups.length),
    ),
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
    markStack(parent, isUsed, stack);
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
