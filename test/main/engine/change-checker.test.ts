// A comparison's claims on functions and types, against sums over the samples and objects of its files.
import * as fc from 'fast-check';
import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { typeClaims } from '../../../main/analysis/compare/heap-claims.ts';
import { ComparedHeaps } from '../../../main/engine/derived/compared-heaps.ts';
import { Selections } from '../../../main/engine/derived/selections.ts';
import { ghcFixture } from '../../fixtures/ghc.ts';
import { hprofFixture } from '../../fixtures/hprof.ts';
import { v8Snapshots } from '../../fixtures/v8.ts';
import { SEEDED, sum } from '../analysis/graphs.ts';
import { scratchFolder } from '../cli/run.ts';
import { analysed } from './traces.ts';

type Stacks = [calls: string[], count: number][];

const FUNCTIONS = [...'abcdefgh'];
const anyProfile = fc
  .array(
    fc.tuple(
      fc.array(fc.constantFrom(...FUNCTIONS), { minLength: 1, maxLength: 4 }),
      fc.oneof(fc.integer({ min: 1, max: 30 }), fc.integer({ min: 1, max: 3000 })),
    ),
    { minLength: 4, maxLength: 14 },
  )
  // A function with one sample says what a sample weighs.
  .map((stacks): Stacks => [...stacks, ...FUNCTIONS.map((name): Stacks[0] => [[name], 1])]);

const totalOf = (stacks: Stacks): number => sum(stacks.map(([, count]) => count));
const selfOf = (stacks: Stacks, name: string): number =>
  totalOf(stacks.filter(([calls]) => calls.at(-1) === name));

test('the claims on functions have their self weights, and are the largest changes beyond chance', async () => {
  const folder = scratchFolder();
  let [files, checked] = [0, 0];
  const open = (stacks: Stacks, rare: string) => {
    const file = join(folder, `${files++}.folded`);
    const lines = [...stacks, [[rare], 1] as Stacks[0]].map(
      ([calls, count]) => `main;${calls.join(';')} ${count}\n`,
    );
    writeFileSync(file, lines.join(''));
    return analysed({ file });
  };
  await fc.assert(
    fc.asyncProperty(anyProfile, anyProfile, fc.boolean(), async (before, after, normalised) => {
      const [earlier, later] = [await open(before, 'early'), await open(after, 'late')];
      later.setBaseline(earlier.own.data.file.path);
      const totals = [totalOf(before) + 1, totalOf(after) + 1];
      const scale = normalised ? totals[1] / totals[0] : 1;
      const clear = FUNCTIONS.map((name) => ({
        name,
        from: selfOf(before, name) * scale,
        to: selfOf(after, name),
      }))
        .map((row) => ({ ...row, change: Math.abs(row.to - row.from) }))
        .filter(({ change }) => change >= 0.02 * Math.max(totals[0] * scale, totals[1]))
        .filter(({ from, to, change }) => change > 3 * Math.sqrt(to + from * scale))
        .sort((a, b) => b.change - a.change);
      const want = [
        ...clear.filter(({ from, to }) => to > from).slice(0, 3),
        ...clear.filter(({ from, to }) => to < from).slice(0, 3),
      ];
      const { claims } = later.profileFindings({ profile: 0, normalised });
      expect(claims).toHaveLength(want.length);
      claims.forEach((claim, at) => {
        if (claim.kind !== 'function') throw new Error(`A claim on ${claim.kind}.`);
        const { name } = claim.function;
        expect(claim.self).toEqual([expect.closeTo(selfOf(before, name) * scale), selfOf(after, name)]);
        // Equal changes may come in any order.
        expect(claim.self[1] - claim.self[0]).toBeCloseTo(want[at].to - want[at].from);
        expect(claim.shareOf).toBe(scale === 1 ? null : totals[1]);
        checked++;
      });
    }),
    { ...SEEDED, numRuns: 25 },
  );
  expect(checked).toBeGreaterThan(25);
});

/** By the full name of a type: the sizes of its objects. */
function sizesByType({ own: { data } }): Map<string, number[]> {
  const size = data.column('size');
  const objects = [...size.keys()].filter((object) => data.siteOf(object).counted);
  const types = Map.groupBy(objects, (object): string => data.siteOf(object).fullName);
  return new Map(Array.from(types, ([name, own]) => [name, own.map((object) => size[object])]));
}

test.each([
  ['Haskell', () => ['before', 'after'].map((name) => ghcFixture(`faults/growth-${name}`).request)],
  ['Java', () => [hprofFixture('shop-before'), hprofFixture('shop')]],
  ['JavaScript', () => [{ file: v8Snapshots('shop').first }, { file: v8Snapshots('shop').second }]],
])(
  '%s: the claim on a type is of the one that grew most, with the sums of its objects',
  async (_, requests) => {
    const traces = [await analysed(requests()[0]), await analysed(requests()[1])];
    for (const pair of [traces, traces.toReversed(), [traces[0], traces[0]]]) {
      const compared = new ComparedHeaps(
        pair.map(({ own: { data } }) => ({ data, selections: new Selections(data) })),
      );
      const types = pair.map(sizesByType);
      const least = Math.max(100_000, 0.02 * sum(pair[1].own.data.column('size')));
      const want = [...types[1].keys()]
        .map((fullName) => ({
          type: { fullName },
          bytes: types.map((own) => sum(own.get(fullName) ?? [])),
          counts: types.map((own) => own.get(fullName)?.length ?? 0),
        }))
        .filter(({ bytes }) => bytes[1] - bytes[0] >= least)
        .sort((a, b) => b.bytes[1] - b.bytes[0] - (a.bytes[1] - a.bytes[0]));
      if (pair === traces) expect(want).not.toEqual([]);
      expect(typeClaims(compared.rows('type'), compared.aligned())).toMatchObject(want.slice(0, 1));
    }
  },
);
