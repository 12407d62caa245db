import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { samplesFrom, writeProfile } from '../../fixtures/profiles.ts';
import { json, SAMPLE, scratchFolder, stillframe, text } from './run.ts';

const profile = (...threads: string[][]) =>
  writeProfile(
    join(scratchFolder(), 'run.json'),
    threads.map((lines) => samplesFrom(...lines)),
  );
const twoThreads = () => profile(['main parse 30', 'main draw paint 50', 'main 20'], ['work parse 40']);
const weights = ({ functions }) => functions.map(({ name, self, total }) => `${name} ${self} ${total}`);

test('top lists each thread for scripts, and merges them for people', () => {
  const file = twoThreads();
  const { profiles } = json('top', file);
  expect(profiles.map(({ unit, samples, total }) => [unit, samples, total])).toEqual([
    ['nanoseconds', 3, 100],
    ['nanoseconds', 1, 40],
  ]);
  expect(weights(profiles[0])).toEqual(['paint 50 50', 'parse 30 30', 'main 20 100', 'draw 0 50']);
  expect(text('top', file, '--limit', '1')).toMatch(/70 ns +50% +70 ns +50% +parse.*\n.*4 more/);
  expect(text('summary', file)).toMatch(/140 ns in 4 samples from 2 threads.*parse.*Thread “t0”/s);
  expect(text('top', file, '--bottom-up', '--thread', 't1')).toMatch(/parse.*\n.*└ work/);
});

test('top applies a range, and transforms in the order given', () => {
  const top = (...options: string[]) => json('top', twoThreads(), '--thread', 't0', ...options);
  expect(weights(top('--merge', 'paint', '--focus', 'draw').profiles[0])).toEqual(['draw 50 50']);
  expect(weights(top('--focus', 'draw', '--merge', 'draw').profiles[0])).toEqual(['paint 50 50']);
  expect(top('--merge', 'draw', '--focus', 'draw').warnings).toEqual([
    expect.stringContaining('--focus found no "draw"'),
  ]);
  expect(weights(top('--from', '70ns').profiles[0])).toEqual(['main 20 30', 'paint 10 10', 'draw 0 10']);
});

test('diff compares self weights, or shares', () => {
  const files = [profile(['main parse 30', 'main old 20']), profile(['main parse 90', 'main new 10'])];
  const rows = (...options: string[]) =>
    json('diff', ...files, ...options).rows.map(({ name, before, after }) => `${name} ${before} ${after}`);
  expect(rows()).toEqual(['parse 30 90', 'new 0 10', 'old 20 0', 'main 0 0']);
  expect(rows('--normalise')).toEqual(['parse 60 90', 'new 0 10', 'old 40 0', 'main 0 0']);
  expect(text('diff', ...files)).toMatch(/\+60 ns +30 ns +90 ns +\+60 ns +parse/);
});

test.each([
  [() => ['top', SAMPLE], 1, 'it has no samples'],
  [() => ['top', twoThreads(), '--metric', 'cycles'], 1, 'one of "Time"'],
  [() => ['top', twoThreads(), '--thread', '99'], 1, 'no samples of thread 99'],
  [() => ['top', twoThreads(), '--from', 'noon'], 2, 'Give a time'],
  [() => ['diff', twoThreads(), SAMPLE], 1, 'both need a heap, or both samples'],
])('says what is wrong with call %#', (args, status, message) => {
  expect(stillframe(args())).toMatchObject({ status, stderr: expect.stringContaining(message) });
});

test('a comparison’s findings are the changes beyond chance, and none without symbols', () => {
  const folder = scratchFolder();
  const collapsed = (name: string, weights: Record<string, number>) => {
    const lines = Object.entries(weights).map(([leaf, weight]) => `main;${leaf} ${weight}\n`);
    writeFileSync(join(folder, name), lines.join(''));
    return join(folder, name);
  };
  const before = collapsed('before', { tax: 100, route: 1000, log: 900, rare: 1 });
  const after = collapsed('after', { tax: 300, route: 1060, log: 100, rare: 2 });
  expect(json('diff', before, after).findings.map(({ text }) => text)).toEqual([
    'tax itself accounts for 200 more: 100 → 300.',
    'log itself accounts for 800 less: 900 → 100.',
  ]);
  expect(json('diff', collapsed('stripped', { '[app]': 2000, rare: 1 }), after)).toMatchObject({
    findings: [],
    warnings: [expect.stringMatching(/without symbols is .* of the earlier/)],
  });
});
