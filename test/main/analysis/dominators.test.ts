import * as fc from 'fast-check';
import { expect, test } from 'vitest';
import { classify, retainedByClass } from '../../../main/analysis/census.ts';
import { dominatorTree, retainedSizes } from '../../../main/analysis/dominators.ts';
import { retainedTree } from '../../../main/analysis/retained-tree.ts';
import { gathered } from '../../../main/models/columns.ts';
import { anyEdges, anyHeap, dominatedBy, reachable, SEEDED, SITES, sum, toGraph } from './graphs.ts';

function sized({ edges, site, size }) {
  const tree = dominatorTree(toGraph(edges));
  const sizeAt = gathered(size, tree.object);
  return {
    ...tree,
    site: gathered(site, tree.object),
    size: sizeAt,
    retained: retainedSizes(tree, sizeAt, sum(size)),
  };
}

test('each object dominates exactly what is lost without it', async () => {
  await fc.assert(
    fc.property(anyEdges, (edges) => {
      const { object, parent, end } = dominatorTree(toGraph(edges));
      expect(new Set(object)).toEqual(reachable(edges));
      object.forEach((own, at) => {
        expect(new Set(object.subarray(at, end[at]))).toEqual(new Set(dominatedBy(edges, own)));
        if (at > 0) expect(parent[at]).toBe(end.findLastIndex((last, above) => above < at && last > at));
      });
    }),
    { ...SEEDED, numRuns: 1500 },
  );
});

test('a retained size is the size of what is lost, and a class counts no byte twice', async () => {
  await fc.assert(
    fc.property(anyHeap, (heap) => {
      const tree = sized(heap);
      const bytes = (objects) => sum([...new Set<number>(objects)].map((object) => heap.size[object]));
      tree.object.forEach((object, at) =>
        expect(tree.retained[at]).toBe(bytes(dominatedBy(heap.edges, object))),
      );
      const classes = classify(SITES, 'type');
      const retained = retainedByClass(classes, tree, tree.site, tree.retained);
      for (let site = 1; site < SITES.length; site++) {
        const members = [...heap.site.keys()].filter((object) => heap.site[object] === site);
        expect(retained[classes.ofSite[site]]).toBe(
          bytes(members.flatMap((member) => dominatedBy(heap.edges, member))),
        );
      }
    }),
    SEEDED,
  );
});

test('the retained tree has every byte and every object once', async () => {
  await fc.assert(
    fc.property(anyHeap, (heap) => {
      const { groups, groupSites } = retainedTree(
        sized(heap),
        SITES,
        Uint8Array.from(heap.edges, (_, object) => Number(heap.edges[0].includes(object))),
      );
      expect(groups[0].total).toBe(sum(heap.size));
      groups.forEach(({ self, total }, group) => {
        expect(total).toBe(
          self + sum(groups.filter(({ parent }) => parent === group).map((child) => child.total)),
        );
      });
      for (const site of [1, 2, 3]) {
        const counted = sum(groupSites.filter((row) => row.site === site).map(({ count }) => count));
        expect(counted).toBe(heap.site.filter((own) => own === site).length);
      }
    }),
    SEEDED,
  );
});

function chain(length: number, siteAt: (object: number) => number) {
  const edges = Array.from({ length: length + 1 }, (_, object) => (object < length ? [object + 1] : []));
  const site = Int32Array.from(edges, (_, object) => (object === 0 ? 0 : siteAt(object)));
  return retainedTree(
    sized({ edges, site, size: site.map((own) => Math.sign(own)) }),
    SITES,
    Uint8Array.of(0, 1),
  ).groups;
}

test('a run folds into one group, across plumbing too', () => {
  expect(chain(200_000, (object) => (object % 2 ? 1 : 4)).slice(1)).toMatchObject([
    { count: 100_000, total: 200_000 },
  ]);
});

test('recursion through two kinds stops where a step repeats', () => {
  expect(chain(1000, (object) => 2 - (object % 2)).map(({ count }) => count)).toEqual([0, 1, 500, 499]);
});

test('a long list whose entries point at shared objects needs no recursion', () => {
  const length = 300_000;
  // Cell n points at the next cell and at object length + n, which the last cell points at too.
  const shared = Array.from({ length }, (_, index) => length + 1 + index);
  const cells = shared.map((target, index) => (index === length - 1 ? shared : [target, index + 2]));
  const { object, parent } = dominatorTree(toGraph([[1], ...cells, ...shared.map(() => [])]));
  const wrong = object.filter(
    (own, at) => at > 0 && object[parent[at]] !== (own > length ? own - length : own - 1),
  );
  expect(wrong).toHaveLength(0);
});

test('retained sizes above 4 GiB do not wrap', () => {
  const tree = dominatorTree(toGraph([[1], [2], []]));
  expect([...retainedSizes(tree, Float64Array.of(0, 16, 5e9), 5e9 + 16)]).toEqual([5e9 + 16, 5e9 + 16, 5e9]);
});
