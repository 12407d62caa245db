import * as fc from 'fast-check';
import { expect, test } from 'vitest';
import { kindsOf } from '../../../main/analysis/fold-tree.ts';
import { largest, largestFirst } from '../../../main/analysis/largest.ts';
import { holdersOf } from '../../../main/analysis/retainer-tree.ts';
import { shortestPaths } from '../../../main/analysis/shortest-paths.ts';
import { findReferrers, referrersTo } from '../../../main/models/referrers.ts';
import { anyEdges, anyHeap, distances, SEEDED, SITES, sum, toGraph } from './graphs.ts';

test('paths are as short as breadth first finds, with and without ignored objects', async () => {
  await fc.assert(
    fc.property(anyEdges, fc.array(fc.integer({ min: 1, max: 23 }), { maxLength: 2 }), (edges, chosen) => {
      const ignored = chosen.filter((object) => object < edges.length);
      const graph = toGraph(edges);
      const { parent, distance, order } = shortestPaths(graph, { ignored: [ignored] });
      const expected = distances(edges, ignored);
      expect([...distance]).toEqual(edges.map((_, object) => expected.get(object) ?? 0));
      expect(order.toSorted()).toEqual(Int32Array.from(expected.keys()).sort());
      for (const object of order.subarray(1)) {
        expect(edges[parent[object]]).toContain(object);
        expect(distance[parent[object]]).toBe(distance[object] - 1);
        expect(order.indexOf(parent[object])).toBeLessThan(order.indexOf(object));
      }
    }),
    { ...SEEDED, numRuns: 1000 },
  );
});

test('a weak edge is a last resort: it never changes a strong path', async () => {
  await fc.assert(
    fc.property(anyEdges, (strong) => {
      const edges = strong.map((targets) =>
        targets.map((target, at) => (at === 1 && target >= 0 ? ~target : target)),
      );
      const graph = toGraph(edges);
      const lastResort = Int32Array.from(graph.edgeTarget.keys()).filter(
        (edge) => graph.edgeTarget[edge] < 0,
      );
      const { parent, distance } = shortestPaths(graph, { lastResort });
      const first = distances(edges);
      const allowed = edges.map((targets) => targets.map((to) => (to < 0 && !first.has(~to) ? ~to : to)));
      expect([...graph.edgeTarget]).toEqual(allowed.flat());
      const all = distances(allowed);
      edges.forEach((_, object) => {
        if (first.has(object) || !all.has(object))
          return expect(distance[object]).toBe(first.get(object) ?? 0);
        const holders = [...all.keys()].filter((from) => allowed[from].includes(object));
        expect(holders).toContain(parent[object]);
        expect(distance[object]).toBe(Math.min(...holders.map((from) => distance[from])) + 1);
      });
    }),
    { ...SEEDED, numRuns: 1000 },
  );
});

test('referrers are the strong edges reversed', async () => {
  await fc.assert(
    fc.property(anyEdges, (edges) => {
      const referrers = findReferrers(toGraph(edges));
      edges.forEach((_, object) => {
        const expected = edges.flatMap((targets, from) =>
          targets.filter((to) => to === object).map(() => from),
        );
        expect([...referrersTo(referrers, object)]).toEqual(expected);
      });
    }),
    SEEDED,
  );
});

test('a level of a retainer tree has every direct holder once, and counts the paths through it', async () => {
  await fc.assert(
    fc.property(anyHeap, ({ edges, site }) => {
      const referrers = findReferrers(toGraph(edges));
      const { parent, distance } = shortestPaths(toGraph(edges));
      const members = Int32Array.from(site.keys()).filter((object) => site[object] === 1);
      const selection = { members, weights: members.map(() => 1) };
      const rows = holdersOf(
        { referrers, parent, distance, site, kindOfSite: kindsOf(SITES) },
        [],
        selection,
      );

      const listed = rows.flatMap((row) => [...row.members]);
      expect(new Set(listed).size).toBe(listed.length);
      for (const member of members.filter((object) => parent[object] !== 0)) {
        const direct = [...site.keys()].filter(
          (from) => edges[from].includes(member) && [2, 3].includes(site[from]),
        );
        expect(listed).toEqual(expect.arrayContaining(direct));
      }
      const exitOf = (object) =>
        object !== 0 && [1, 4].includes(site[object]) ? exitOf(parent[object]) : object;
      for (const row of rows) {
        expect(sum(row.weights)).toBe(
          members.filter((member) => row.members.includes(exitOf(member))).length,
        );
      }
    }),
    SEEDED,
  );
});

test.each([
  [3, [1, 1, 1, 1, 1, 1]],
  [100, [200]],
])('a retainer tree up a chain of %i laps of two kinds has rows of %j', (laps, want) => {
  // Root → head → (2 → 3) × laps → the selected object.
  const site = Int32Array.from([0, 1, ...Array.from({ length: laps }, () => [2, 3]).flat(), 1]);
  const edges = Array.from(site, (_, object) => (object < site.length - 1 ? [object + 1] : []));
  const { parent, distance } = shortestPaths(toGraph(edges));
  const graph = {
    referrers: findReferrers(toGraph(edges)),
    parent,
    distance,
    site,
    kindOfSite: kindsOf(SITES),
  };
  const sets = [{ members: Int32Array.of(site.length - 1), weights: Int32Array.of(1) }];
  for (let rows; (rows = holdersOf(graph, sets.slice(0, -1), sets[sets.length - 1])).length > 0;) {
    expect(rows.map(({ weights }) => sum(weights))).toEqual([1]);
    sets.push(rows[0]);
  }
  expect(sets.map(({ members }) => members.length)).toEqual([1, ...want, 1]);
});

test('the largest are the start of a full sort', async () => {
  await fc.assert(
    fc.property(
      fc.integer({ min: 1, max: 6000 }),
      fc.integer({ min: 1, max: 50 }),
      fc.integer({ min: 1, max: 9000 }),
      (length, count, spread) => {
        const value = Int32Array.from({ length }, (_, index) => (index * 7919) % spread);
        const members = Int32Array.from(value.keys());
        const sorted = [...members].sort((a, b) => value[b] - value[a] || a - b);
        expect([...largest(members, value, count)]).toEqual(sorted.slice(0, count));
      },
    ),
    { ...SEEDED, numRuns: 60 },
  );
});

test('the radix sort agrees with a comparing one, on sizes beyond 32 bits too', async () => {
  const size = fc.oneof(fc.nat(3), fc.nat(2 ** 17), fc.maxSafeNat());
  await fc.assert(
    fc.property(fc.array(size), (sizes) => {
      const members = Int32Array.from(sizes.keys());
      const sorted = [...members].sort((a, b) => sizes[b] - sizes[a]);
      expect([...largestFirst(members, Float64Array.from(sizes))]).toEqual(sorted);
    }),
    SEEDED,
  );
});
