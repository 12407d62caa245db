// Made-up programs, whose variables hold known amounts under dominators that move.
import * as fc from 'fast-check';
import { expect, test } from 'vitest';
import { align } from '../../../main/analysis/compare/align.ts';
import { holderClaims, threadClaims } from '../../../main/analysis/compare/heap-claims.ts';
import { holderRows } from '../../../main/analysis/compare/holders.ts';
import type { HeldGroup } from '../../../main/analysis/compare/name-tree.ts';
import { changeOf, claimText, growsThroughout } from '../../../shared/text/change-claims.ts';
import { plainName } from '../../../shared/text/names.ts';
import { SEEDED, sum } from './graphs.ts';

const TRUNKS = [
  ['thread Thread 4', 'frame accept', 'function main'],
  ['thread Thread 13', 'function main'],
  ['thread Thread “web”', 'frame serve', 'data Env'],
  ['root Shared', 'function main'],
  ['root Shared'],
];
const [BIN, VALUE] = [48, 1000];

/** Each path is of `category name`, and each step has `count` objects of `size` bytes. */
function heapOf(paths: { trunk: string[]; steps: [step: string, count: number, size: number][] }[]) {
  const groups: HeldGroup[] = [];
  const add = (parent: number, step: string, count: number, self: number) => {
    const [category, ...words] = step.split(' ');
    const name = plainName(words.join(' '), category as never);
    return groups.push({ parent, name, count, self, total: self, isInPlace: false }) - 1;
  };
  add(-1, 'root All', 0, 0);
  for (const { trunk, steps } of paths) {
    const known = (above: number, step: string) =>
      groups.findIndex(({ parent, name }) => parent === above && `${name.category} ${name.name}` === step);
    const top = trunk.reduce(
      (above, step) => (known(above, step) < 0 ? add(above, step, 1, 8) : known(above, step)),
      0,
    );
    steps.reduce((above, [step, count, size]) => add(above, step, count, count * size), top);
  }
  for (let group = groups.length - 1; group > 0; group--)
    groups[groups[group].parent].total += groups[group].total;
  return groups;
}

const variable = (trunk: string[], type: string, count: number): Parameters<typeof heapOf>[0][number] => ({
  trunk,
  steps: [
    ['mutable TVar', 1, 32],
    ['collection Map', count, BIN],
    [`data ${type}`, count, VALUE],
  ],
});

/** By heap: its trunk, and how many entries each variable has. */
const anyProgram = fc.integer({ min: 1, max: 4 }).chain((variables) =>
  fc.array(
    fc.record({
      trunk: fc.constantFrom(...TRUNKS),
      counts: fc.array(fc.constantFrom(1000, 1000, 1500, 2500, 4000), {
        minLength: variables,
        maxLength: variables,
      }),
    }),
    { minLength: 2, maxLength: 4 },
  ),
);

test('the findings are exactly the variables that grew at every step, wherever their dominators went', async () => {
  await fc.assert(
    fc.property(anyProgram, (program) => {
      const heaps = program.map(({ trunk, counts }) =>
        heapOf(counts.map((count, at) => variable(trunk, `T${at}`, count))),
      );
      const aligned = align(heaps);
      const rows = holderRows(aligned);
      heaps.forEach(([{ total }], heap) => expect(sum(rows.map(({ bytes }) => bytes[heap]))).toBe(total));
      const want = program[0].counts
        .map((_, at) => ({ name: `T${at}`, counts: program.map(({ counts }) => counts[at]) }))
        .filter(({ counts }) => growsThroughout(counts))
        .map(({ name, counts }) => [name, counts, counts.map((count) => count * (BIN + VALUE))]);
      const got = holderClaims(rows, aligned).map(
        (claim) => claim.kind === 'holder' && [claim.content?.name.name, claim.content?.counts, claim.bytes],
      );
      expect(got.sort()).toEqual(want);
    }),
    SEEDED,
  );
});

const changed = (...heaps: HeldGroup[][]) =>
  holderRows(align(heaps))
    .filter(({ bytes }) => Math.abs(changeOf(bytes)) > 100)
    .map(({ name, counts }) => `${name.name}: ${counts.join(' ')}`)
    .sort();

test('variables of one type are told apart by what they hold, unless a heap has them merged', () => {
  const [trunk] = TRUNKS;
  const both = (count: number) => heapOf([variable(trunk, 'Session', count), variable(trunk, 'Reply', 50)]);
  expect(changed(both(10), both(90))).toEqual(['TVar → Map with Session: 10 90']);
  const merged = variable(trunk, 'Session', 10);
  merged.steps.push(['data Reply', 50, VALUE]);
  expect(changed(heapOf([merged]), both(90))).toEqual(['TVar → Map: 10 140']);
});

test('one variable’s loss and another’s gain are both shown, though neither is a finding', () => {
  const heap = (full: string, empty: string) =>
    heapOf([variable([`global ${full}`], 'Text', 900), { trunk: [`global ${empty}`], steps: [] }]);
  const heaps = [heap('a', 'b'), heap('b', 'a')];
  expect(changed(...heaps)).toEqual(['TVar → Map, under a: 900 0', 'TVar → Map, under b: 0 900']);
  expect(holderClaims(holderRows(align(heaps)), align(heaps))).toEqual([]);
});

test('growth that is spread over threads of one pool is one row', () => {
  const pool = (size: number) =>
    heapOf(
      Array.from({ length: size }, (_, at) => ({
        trunk: [`thread pool-${at}`],
        steps: [['bytes buffer', 1, VALUE]],
      })),
    );
  expect(changed(pool(3), pool(40))).toEqual(['pool-# → buffer: 3 40', 'pool-#: 3 40']);
});

test('threads that have only moved on are no finding', () => {
  const at = (name: string, ...counts: number[]) => ({
    noun: 'thread',
    place: plainName(name),
    counts,
    pools: new Map(),
  });
  expect(threadClaims([at('idle', 100, 20), at('busy', 0, 80)])).toEqual([]);
  expect(threadClaims([at('idle', 100, 100), at('watch', 300, 900)]).map(claimText)).toEqual([
    '600 more threads are at `watch`: 300 → 900.',
  ]);
});

test('data that threads held is not taken for the earlier state of a queue that has the like', () => {
  const orders = (count: number): Parameters<typeof heapOf>[0][number]['steps'] => [
    ['data Order', count, VALUE],
  ];
  const queue = (count: number) => ({
    trunk: ['mutable TVar'],
    steps: [['data Cell', count, 24], ...orders(count)] as never,
  });
  const before = heapOf([{ trunk: ['thread Thread 1'], steps: orders(300) }, queue(10)]);
  expect(changed(before, heapOf([queue(900)]))).toEqual(['TVar → Cell: 10 900', 'Thread 1 → Order: 300 0']);
  expect(holderRows(align([before, heapOf([queue(900)])])).some(({ hasMoves }) => hasMoves)).toBe(false);
});

test('entries that gain a second referrer have not grown', () => {
  const map = variable(['root Shared'], 'Session', 900);
  const bare = { ...map, steps: map.steps.slice(0, 2) };
  const shared = heapOf([bare, { trunk: ['root Shared'], steps: map.steps.slice(2) }]);
  expect([changed(heapOf([map]), shared), changed(shared, heapOf([map]))]).toEqual([[], []]);
});

test('one of an owner’s two variables gains a second referrer, and takes its contents along', () => {
  const [inEnv, inShared] = [['root Shared', 'data Env'], ['root Shared']];
  const before = heapOf([variable(inEnv, 'Price', 900), variable(inEnv, 'Order', 2000)]);
  const after = heapOf([variable(inShared, 'Price', 900), variable(inEnv, 'Order', 2000)]);
  const { key, heaps } = align([before, after]);
  const nodes = heaps.map(({ nodeOf }) => nodeOf.filter((node) => key[node] === 'Price'));
  expect(nodes[0]).toEqual(nodes[1]);
});
