import { expect, test } from 'vitest';
import { findThunkChains } from '../../../../main/analysis/findings/thunk-chains.ts';
import { plainSite } from '../../../../main/models/heap.ts';
import { wholeLine } from '../../../../shared/source.ts';

const THUNKS = 2000;

/** Root → IORef (line 29) → a chain of thunks, of which the first `holding` hold a function (line 21) each. */
function findingOn(ownLine: number | null, holding: number) {
  const site = (name, category, line) => ({
    ...plainSite(name),
    category,
    counted: true,
    location: line && wholeLine('Main.hs', line),
  });
  const sites = [
    site('roots', 'root', null),
    site('IORef', 'mutable', 29),
    site('thunk go', 'thunk', ownLine),
    site('function record', 'function', 21),
  ];
  const ofObject = Int32Array.of(0, 1, ...Array(THUNKS).fill(2), ...Array(holding).fill(3));
  const parent = ofObject.map((kind, object) => (kind === 3 ? object - THUNKS : Math.max(0, object - 1)));
  return findThunkChains({
    sites,
    totalBytes: 1e6,
    tallies: [1, 1, THUNKS, holding].map((count) => ({ count })),
    examples: [0, 1, 2, 2 + THUNKS].map((example) => ({ example })),
    classRetained: sites.map(() => ({ by: 'source', retained: 1e6 })),
    site: () => ofObject,
    pathParent: () => parent,
    referrers: () => ({ first: new Int32Array(ofObject.length + 1), members: new Int32Array() }),
  } as never).findings[0];
}

test.each([
  [7, THUNKS, 7, 'built at Main.hs:7,'],
  [null, THUNKS, 21, 'no source line, but they hold `function record`, built at Main.hs:21.'],
  [null, 10, 29, 'no source line, but they are held from `IORef` at Main.hs:29.'],
])('thunks of line %s, %i with a function, are placed at line %i', (own, holding, line, words) =>
  expect(findingOn(own, holding)).toMatchObject({ location: { line }, text: expect.stringContaining(words) }),
);

test('a chain is not charged with what other thunks of its name hold', () => {
  const thunk = { ...plainSite('thunk'), category: 'thunk' };
  // The root holds the chain, and one thunk of another expression.
  const site = Int32Array.of(0, ...Array(THUNKS).fill(1), 2);
  const parent = site.map((kind, object) => (kind === 1 ? object - 1 : 0));
  const retained = site.map((kind, object) => (kind === 1 ? (THUNKS - object + 1) * 200 : 5e6));
  const { findings } = findThunkChains({
    sites: [{ ...plainSite('roots'), category: 'root', counted: false }, thunk, thunk],
    totalBytes: 5e6 + THUNKS * 200,
    tallies: [1, THUNKS, 1].map((count) => ({ count })),
    examples: [0, 1, THUNKS + 1].map((example) => ({ example })),
    classRetained: [{ by: 'source', retained: 5e6 + THUNKS * 200 }],
    site: () => site,
    pathParent: () => parent,
    dominator: () => parent,
    retained: () => retained,
    referrers: () => ({ first: new Int32Array(site.length + 1), members: new Int32Array() }),
  } as never);
  expect(findings).toMatchObject([{ bytes: THUNKS * 200, subject: { kind: 'object', object: 1 } }]);
});
