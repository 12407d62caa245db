// Every claim of a comparison, against the objects and threads of its two files taken one at a time.
import { expect, test } from 'vitest';
import { claimText } from '../../../shared/text/change-claims.ts';
import { ghcFixture } from '../../fixtures/ghc.ts';
import { hprofFixture } from '../../fixtures/hprof.ts';
import { v8Snapshots } from '../../fixtures/v8.ts';
import { at, MadeHeap, STRUCTURES } from '../analysis/findings/made-heaps.ts';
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

/** The objects that cannot be reached without passing one of `starts`. It uses no dominators. */
function lostWithout({ own: { data } }, starts: Set<number>) {
  const [first, target] = [data.column('firstEdge'), data.column('edgeTarget')];
  const reach = (isOpen: (object: number) => boolean) => {
    const reached = new Set([0]);
    for (const object of reached)
      for (const next of target.subarray(first[object], first[object + 1]))
        if (next >= 0 && isOpen(next)) reached.add(next);
    return reached;
  };
  return [...reach(() => true).difference(reach((object) => !starts.has(object)))];
}

/** What the field that a claim names has by the claim's measure, or null if it names none. */
function ledToByField(trace, { words: { phrase }, measure }) {
  const { data } = trace.own;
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
  if (measure === 'retained') return lostWithout(trace, starts);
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
    const held = traces.map((trace) => ledToByField(trace, claim) ?? heldThrough(trace, owner, name));
    expect(claim.bytes, claim.holder.name).toEqual(traces.map((trace, at) => bytesOf(trace, held[at])));
    expect(claim.content.counts).toEqual(
      traces.map((trace, at) => countOf(trace, held[at], claim.content.name.name)),
    );
    const { location, name: type } = claim.content.name;
    const atLine = held[1].filter(
      (object) => later.own.data.siteOf(object).location?.line === location?.line,
    );
    if (location) expect(claim.content.atLocation).toBe(countOf(later, atLine, type));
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

/**
 * A server whose `cache` has orders of 1,000 bytes: `own` alone, and `shared` with an archive that is further from
 * the root. `foreign` more are nearer to the root by another path. Of its own, `elsewhere` are from another line.
 */
function cacheWith({ own = 0, shared = 0, foreign = 0, elsewhere = 0 }) {
  const heap = new MadeHeap();
  const orders = (count: number, line = 10) =>
    Array.from({ length: count }, () => heap.add('Order', at(line), 1000));
  const [both, far] = [orders(shared), orders(foreign)];
  const entries = [...orders(own - elsewhere), ...both, ...far];
  entries.push(...orders(elsewhere, 20));
  const server = heap.add('Server', { owner: '`Server`', module: 'shop' }, 16);
  heap.link(server, heap.add('array', { category: 'collection' }, 0, ...entries), 'cache');
  heap.link(0, server);
  heap.link(0, heap.add('Index', {}, 8, ...far));
  const archive = (...targets: number[]) => heap.add('Archive', {}, 8, ...targets);
  heap.link(0, archive(archive(archive(archive(...both)))));
  return heap.analysed();
}

test.each([
  [
    'what the earlier holder shared is not said to be held',
    { own: 20, shared: 80 },
    { own: 4000 },
    'The field `cache` of `Server` holds 4.0 MB more: 20 kB → 4.0 MB. Not counting what it shares, it has 3,980 more of `Order` (Shop.hs:10).',
  ],
  [
    'a count says that it leaves out shared entries',
    {},
    { own: 3960, shared: 40 },
    'The field `cache` of `Server` holds 4.0 MB more: 0 B → 4.0 MB. Not counting what it shares, it has 3,960 more of `Order` (Shop.hs:10).',
  ],
  [
    'data that only lost its other holder is not growth',
    { shared: 2000 },
    { own: 4000 },
    'By shortest paths, the field `cache` of `Server` accounts for 2.0 MB more: 2.0 MB → 4.0 MB. Those bytes include 2,000 more of `Order` (Shop.hs:10).',
  ],
  [
    'a charge by paths is not called all that a holder leads to',
    { own: 2, foreign: 160 },
    { shared: 4000 },
    'By shortest paths, the field `cache` of `Server` accounts for 4.0 MB more: 2.0 kB → 4.0 MB. Those bytes include 3,998 more of `Order` (Shop.hs:10).',
  ],
  [
    'a line is given only its own objects',
    {},
    { own: 4000, elsewhere: 1500 },
    'The field `cache` of `Server` holds 4.0 MB more: 0 B → 4.0 MB. Not counting what it shares, it has 4,000 more of `Order`. Of the 4,000 now, 2,500 are from Shop.hs:10.',
  ],
])('%s', async (_, before, after, text) => {
  const [earlier, later] = [await cacheWith(before), await cacheWith(after)];
  later.setBaseline(earlier.own.data.file.path);
  expect(later.growthFindings().map(claimText)).toEqual([text]);
});
