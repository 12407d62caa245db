// Every claim of a comparison, against the objects and threads of its two files taken one at a time.
import { expect, test } from 'vitest';
import { ghcFixture } from '../../fixtures/ghc.ts';
import { hprofFixture } from '../../fixtures/hprof.ts';
import { v8Snapshots } from '../../fixtures/v8.ts';
import { MadeHeap, STRUCTURES } from '../analysis/findings/made-heaps.ts';
import { sum } from '../analysis/graphs.ts';
import { ALL, analysed, SAMPLE } from './traces.ts';

function threadsAt(trace, { name, location }) {
  return trace.threads(ALL).rows.filter(({ thread }) => {
    const place = trace
      .frames({ ...ALL, thread })
      .rows.find((frame) => frame.location && frame.category !== 'runtime');
    return place?.name === name && place.location.line === location.line;
  }).length;
}

/** The objects that one which `isTop` picks dominates, itself included. */
function objectsUnder({ own: { data } }, isTop: (object: number) => boolean) {
  const dominator = data.column('dominator');
  const known = new Map([[0, false]]);
  return [...dominator.keys()].filter((object) => {
    const chain: number[] = [];
    let step = object;
    for (; !known.has(step) && !isTop(step); step = dominator[step]) chain.push(step);
    const isUnder = known.get(step) ?? true;
    for (const own of chain) known.set(own, isUnder);
    return isUnder;
  });
}

/** What the largest `owner` holds through objects named `first`. In these programs no other is large. */
function heldThrough(trace, owner: string, first: string) {
  const { data } = trace.own;
  const [dominator, retained] = [data.column('dominator'), data.column('retained')];
  const tops = [...dominator.keys()].filter(
    (object) => data.siteOf(object).name === first && data.siteOf(dominator[object]).name === owner,
  );
  const largest = tops.map((object) => dominator[object]).sort((a, b) => retained[b] - retained[a])[0];
  const chosen = new Set(tops.filter((object) => dominator[object] === largest));
  return objectsUnder(trace, (object) => chosen.has(object));
}

/** What the shortest paths lead to from the field that a phrase names, or null if it names none. */
function ledToByField({ own: { data } }, phrase: string) {
  const [, path, owner] = /^the (?:static field|field|variable) `(.+?)`(?: of (.+))?$/.exec(phrase) ?? [];
  if (!path) return null;
  const [first, target, label, parent] = ['firstEdge', 'edgeTarget', 'edgeLabel', 'pathParent'].map((name) =>
    data.column(name),
  );
  let objects = [...parent.keys()].filter((object) =>
    owner ? data.siteOf(object).owner === owner : data.siteOf(object).category === 'mutable',
  );
  for (const name of path.split('.'))
    objects = objects.flatMap((object) =>
      [...target.subarray(first[object], first[object + 1])].filter(
        (_, at) => data.labelText(label[first[object] + at]) === name,
      ),
    );
  const starts = new Set(objects);
  return [...parent.keys()].filter((object) => {
    let step = object;
    while (step !== 0 && !starts.has(step)) step = parent[step];
    return step !== 0;
  });
}

const bytesOf = ({ own: { data } }, objects: number[]) =>
  sum(objects.map((object) => data.column('size')[object]));
const countOf = ({ own: { data } }, objects: number[], name: string) =>
  objects.filter((object) => data.siteOf(object).name === name).length;

async function checkedClaims(...requests) {
  const traces = [await analysed(requests[0]), await analysed(requests[1])];
  const [earlier, later] = traces;
  later.setBaseline(earlier.own.data.file.path);
  expect(later.baseline().isUnrelated).toBe(false);
  const claims = later.growthFindings();
  for (const claim of claims) {
    if (claim.kind === 'threads')
      expect(claim.counts).toEqual(traces.map((trace) => threadsAt(trace, claim.place)));
    if (claim.kind !== 'holder') continue;
    expect(claim.hasMoves).toBe(false);
    const { name, example } = later.describe(claim.subject);
    const owner = later.own.data.siteOf(later.own.data.cell('dominator', example)).name;
    const held = traces.map(
      (trace) => ledToByField(trace, claim.words.phrase) ?? heldThrough(trace, owner, name),
    );
    expect(claim.bytes, claim.holder.name).toEqual(traces.map((trace, at) => bytesOf(trace, held[at])));
    expect(claim.content.counts).toEqual(
      traces.map((trace, at) => countOf(trace, held[at], claim.content.name.name)),
    );
  }
  return claims;
}

const fault = (name: string) => ghcFixture(`faults/${name}`).request;

test('Haskell: the map that gained sessions', async () => {
  expect(await checkedClaims(fault('growth-before'), fault('growth-after'))).toMatchObject([
    { kind: 'holder', content: { name: { name: 'Session' }, counts: [2000, 7000] } },
  ]);
  expect(await checkedClaims(fault('growth-after'), fault('growth-before'))).toEqual([]);
});

test('Haskell: threads that pile up at one line', async () => {
  const claims = await checkedClaims(fault('growth-before'), fault('stuck-threads'));
  expect(claims[0].kind).toBe('threads');
});

test('Java: the registry that gained sessions', async () => {
  expect((await checkedClaims(hprofFixture('shop-before'), hprofFixture('shop')))[0]).toMatchObject({
    words: { phrase: expect.stringMatching(/field `\w+` of /) },
    content: { name: { name: 'Shop.Session' }, counts: [2000, 4000] },
  });
});

test('JavaScript: the map that gained sessions', async () => {
  const { first, second } = v8Snapshots('shop');
  const claims = await checkedClaims({ file: first }, { file: second });
  expect(claims.map((claim) => claim.kind === 'holder' && claim.content?.name.name)).toContain('Session');
});

test('heaps of two runtimes are unrelated', async () => {
  const [haskell, java] = [await analysed(SAMPLE), await analysed(hprofFixture('shop'))];
  haskell.setBaseline(java.own.data.file.path);
  expect(haskell.baseline().isUnrelated).toBe(true);
});

/** A server with one field for each size, of that many bytes in 200 orders. `first` names the first. */
function serverWith(sizes: number[], first = 'cache0') {
  const heap = new MadeHeap();
  const server = heap.add('Server', { owner: '`Server`', module: 'shop' }, 16);
  heap.link(0, server);
  sizes.forEach((size, at) => heap.link(server, STRUCTURES.entries(heap, size), at ? `cache${at}` : first));
  return heap.analysed();
}

test('each field that grew under one dominator is a finding, however small it was', async () => {
  const claims = async (earlier, later) => {
    later.setBaseline(earlier.own.data.file.path);
    return later.growthFindings().map(({ words, bytes }) => [words.phrase, bytes]);
  };
  const OVERHEAD = 200 * (8 + 24);
  expect(await claims(await serverWith([2000, 3e6, 1e6]), await serverWith([4e6, 3e6, 2e6]))).toEqual([
    ['the field `cache0` of `Server`', [2000 + OVERHEAD, 4e6 + OVERHEAD]],
    ['the field `cache2` of `Server`', [1e6 + OVERHEAD, 2e6 + OVERHEAD]],
  ]);
  // Data that has only gone to another field has not grown.
  expect(await claims(await serverWith([4e6, 3e6], 'old'), await serverWith([4e6, 3e6]))).toEqual([]);
});
