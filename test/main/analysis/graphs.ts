// Random heaps, and the slow and obvious answers to compare with.
import * as fc from 'fast-check';
import { plainSite } from '../../../main/models/heap.ts';

/** For each object, its targets; `~target` is a weak edge. Object 0 is the root. */
export type Edges = number[][];

export const SEEDED = { seed: 20270101, numRuns: 300 };

const MAX_OBJECTS = 24;

export const forEachObject = (value) => fc.array(value, { minLength: MAX_OBJECTS, maxLength: MAX_OBJECTS });

export const anyEdges = fc.integer({ min: 1, max: MAX_OBJECTS }).chain((size) => {
  const object = fc.nat(size - 1);
  const target = fc.oneof({ weight: 9, arbitrary: object }, { weight: 1, arbitrary: object.map((o) => ~o) });
  return fc.array(fc.array(target, { maxLength: 4 }), { minLength: size, maxLength: size });
});

/** Every object can be reached, and none points back at the root, as in an imported heap. */
export const liveEdges = fc.tuple(anyEdges, forEachObject(fc.nat())).map(([edges, choices]) => {
  const live = edges.map((targets) => targets.filter((target) => target !== 0));
  for (let object = 1; object < live.length; object++) {
    if (!reachable(live).has(object)) live[choices[object] % object].push(object);
  }
  return live;
});

export function toGraph(edges: Edges) {
  const firstEdge = new Int32Array(edges.length + 1);
  edges.forEach((targets, object) => (firstEdge[object + 1] = firstEdge[object] + targets.length));
  return { firstEdge, edgeTarget: Int32Array.from(edges.flat()) };
}

/** Breadth first: each object's distance from the root. */
export function distances(edges: Edges, removed: number[] = []) {
  const found = new Map([[0, 0]]);
  for (const [object, distance] of found) {
    for (const target of edges[object]) {
      if (target >= 0 && !found.has(target) && !removed.includes(target)) found.set(target, distance + 1);
    }
  }
  return found;
}

export const reachable = (edges: Edges, removed: number[] = []) => new Set(distances(edges, removed).keys());

/** By definition: what can no longer be reached once the object is gone. */
export function dominatedBy(edges: Edges, object: number) {
  const left = object === 0 ? new Set() : reachable(edges, [object]);
  return [...reachable(edges)].filter((other) => !left.has(other));
}

export const sum = (numbers: Iterable<number>) => [...numbers].reduce((a, b) => a + b, 0);

const siteNamed = (name: string, more = {}) => ({ ...plainSite(name), ...more });

/** Site 0 is the root's, and site 4 is plumbing. */
export const SITES = [
  siteNamed('root', { counted: false, category: 'root' }),
  siteNamed('A'),
  siteNamed('B'),
  siteNamed('variable', { category: 'mutable' }),
  siteNamed('box', { plumbing: true }),
];

export const anyHeap = liveEdges.chain((edges) => {
  const each = (value) =>
    fc
      .array(value, { minLength: edges.length - 1, maxLength: edges.length - 1 })
      .map((values) => Int32Array.from([0, ...values]));
  return fc.record({
    edges: fc.constant(edges),
    site: each(fc.integer({ min: 1, max: 4 })),
    size: each(fc.integer({ min: 1, max: 100 })),
  });
});
