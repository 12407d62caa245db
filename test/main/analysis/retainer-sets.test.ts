import * as fc from 'fast-check';
import { expect, test } from 'vitest';
import { MAX_RETAINERS, MERGED_SET, retainerSets } from '../../../main/analysis/retainer-sets.ts';
import { forEachObject, liveEdges, SEEDED, toGraph } from './graphs.ts';

/** As GHC's profiler does it: visit each object once for each retainer that reaches it. */
function reference(edges, retainerOf) {
  const sets = edges.map(() => new Set<number>());
  const visit = (object, retainer) => {
    if (object < 0 || sets[object].has(retainer)) return;
    sets[object].add(retainer);
    for (const target of edges[object]) visit(target, retainerOf[object] < 0 ? retainer : retainerOf[object]);
  };
  for (const root of edges[0]) visit(root, retainerOf[root] >= 0 ? retainerOf[root] : retainerOf[0]);
  return sets;
}

test('each object has the nearest retainer of every path to it', async () => {
  await fc.assert(
    fc.property(liveEdges, forEachObject(fc.integer({ min: -4, max: 4 })), (edges, choices) => {
      const retainerOf = Int32Array.from(edges, (_, object) =>
        object === 0 ? 0 : Math.max(-1, choices[object]),
      );
      const { setOf, members } = retainerSets(toGraph(edges), retainerOf);
      expect(Array.from(setOf, (set) => new Set(members[set]))).toEqual(reference(edges, retainerOf));
    }),
    { ...SEEDED, numRuns: 1000 },
  );
});

test.each([
  [MAX_RETAINERS, false],
  [MAX_RETAINERS + 1, true],
])('with %i retainers, merged is %s', (count, merged) => {
  const holders = Array.from({ length: count }, (_, index) => index + 1);
  const edges = [holders, ...holders.map(() => [count + 1]), []];
  const { setOf } = retainerSets(toGraph(edges), Int32Array.from([0, ...holders, -1]));
  expect(setOf[count + 1] === MERGED_SET).toBe(merged);
});
