// Hidden frames, a function's details and the place where a graph opens, against one stack at a time.
import * as fc from 'fast-check';
import { rmSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { FrameRoles } from '../../../main/analysis/calls/frame-roles.ts';
import { RUNTIME_RULES } from '../../../main/runtimes/runtimes.ts';
import { wholeLine } from '../../../shared/source/location.ts';
import { plainName } from '../../../shared/text/names.ts';
import { anyFolded, type Folded, foldedFrom, nameOf, roleOf, writeFolded } from '../../fixtures/collapsed.ts';
import { perfFixture } from '../../fixtures/perf.ts';
import { SEEDED, sum } from '../analysis/graphs.ts';
import { json, scratchFolder } from '../cli/run.ts';
import { ALL, analysed } from './traces.ts';

const fileOf = (stacks: Folded) => writeFolded(join(scratchFolder(), `run.folded`), stacks);
const open = (...lines: string[]) => analysed({ file: fileOf(foldedFrom(...lines)) });
const TREE = { kind: 'samples', bottomUp: false, profile: 0 } as const;
const names = (trail) =>
  trail
    .slice(1)
    .map(({ name }) => name)
    .join(' ');

function shown(calls: string[], { foldsInlined, hidesLibrary }): string[] {
  const role = (call: string) => roleOf({ name: nameOf(call) });
  const isLibrary = (call: string) => hidesLibrary && !['own', 'unknown'].includes(role(call));
  const kept = calls.filter((call) => !isLibrary(call) && !(foldsInlined && call.endsWith('_[i]')));
  if (kept.length > 0) return kept;
  return [calls.find((call) => !isLibrary(call) || role(call) !== 'library') ?? 'Libraries and runtime'];
}

/** Each stack counts once for each of its keys. */
function tally(stacks: Folded, keysOf: (calls: string[]) => unknown[]) {
  const sums = new Map<unknown, number>();
  for (const [calls, count] of stacks)
    for (const key of new Set(keysOf(calls))) sums.set(key, (sums.get(key) ?? 0) + count);
  return sums;
}

test('weights, callers, callees and lines follow both switches', async () => {
  await fc.assert(
    fc.asyncProperty(anyFolded, async (whole) => {
      const trace = await analysed({ file: fileOf(whole) });
      for (const [foldsInlined, hidesLibrary] of [
        [false, false],
        [true, false],
        [false, true],
        [true, true],
      ]) {
        const filter = { profile: 0, foldsInlined, hidesLibrary };
        const placed = whole.map(([calls, count]): Folded[0] => [shown(calls, filter), count]);
        const stacks = placed.map(([calls, count]): Folded[0] => [calls.map(nameOf), count]);
        const [self, total] = [tally(stacks, (calls) => calls.slice(-1)), tally(stacks, (calls) => calls)];
        const { rows } = trace.top({ ...filter, ...ALL, sort: 'self' });
        expect(new Map(rows.map((row) => [row.name, [row.self, row.total]]))).toEqual(
          new Map([...total].map(([name, weight]) => [name, [self.get(name) ?? 0, weight]])),
        );
        for (const { name, frame } of rows.filter((row) => row.frame !== null)) {
          const details = trace.functionDetails({ ...filter, frame: frame!, limit: 100 });
          const beside = (step: number) =>
            tally(stacks, (calls) => calls.filter((_, at) => calls[at - step] === name));
          const weights = (page) => new Map(page.rows.map((row) => [row.name, row.weight]));
          expect([weights(details.callers), weights(details.callees)]).toEqual([beside(-1), beside(1)]);
          expect(new Map(details.lines.rows.map((row) => [row.location.line, row.total]))).toEqual(
            tally(placed, (calls) =>
              calls.filter((call) => call.startsWith(`${name} (`)).map((call) => Number(call.at(-2))),
            ),
          );
          const inlinedInto = (calls: string[]) =>
            calls.at(-1) !== name &&
            calls.includes(name) &&
            calls.slice(calls.lastIndexOf(name) + 1).every((call) => call.endsWith('_[i]'));
          expect(details.inlined).toBe(tally(stacks, (calls) => [inlinedInto(calls)]).get(true) ?? 0);
        }
      }
      trace.close();
    }),
    { ...SEEDED, numRuns: 25 },
  );
});

test('a graph starts below the shared calls, at the heaviest function of the program’s own', async () => {
  const start = '_start;__libc_start_main;std::rt::lang_start;main;run';
  const trace = await open(
    `${start};hash 30`,
    `${start};copy;memcpy 25`,
    `${start};copy;memset 25`,
    `${start};wait;(idle) 99`,
    '_dl_start 1',
  );
  const trunk = trace.trunk(TREE);
  expect(names(trunk)).toBe(start.replaceAll(';', ' '));
  expect(trace.hotPath({ tree: TREE, focus: trunk.at(-1)!.node }).at(-1)!.name).toBe('copy');
  expect(trace.trunk({ ...TREE, bottomUp: true })).toHaveLength(1);
});

test('folding leaves the program’s last function and its caller in view, and hides no branch', async () => {
  expect(names((await open('a;b;c;d;e;f;memcpy 10')).trunk(TREE))).toBe('a b c d e');
  expect(names((await open('a;b;c;d;e;f 95', 'g 5')).trunk(TREE))).toBe('');
});

test.each([
  ['own', 'main.serve', '/srv/app/main.go', 'main'],
  ['own', 'shop/internal/cart.Add', '/srv/app/internal/cart/cart.go', 'shop/internal/cart'],
  ['library', 'encoding/json.Marshal', '/usr/local/go/src/encoding/json/encode.go', 'encoding/json'],
  ['library', 'github.com/lib/pq.(*conn).query', '/go/pkg/mod/github.com/lib/pq@v1.10.9/conn.go', null],
  ['own', 'path.join', '/srv/app/path.js', null],
  ['library', 'handle', '/srv/app/node_modules/express/lib/router.js', 'express'],
  ['library', 'dumps', '/usr/lib/python3.11/json/__init__.py', null],
  ['library', 'get', '/srv/venv/lib/python3.11/site-packages/django/db/query.py', null],
  ['library', 'Ljava/util/HashMap;::get', null, null],
  ['own', 'io.acme.Cart.add', null, null],
  ['library', '<u8 as core::clone::Clone>::clone', null, 'app'],
  ['own', '<shop::Cart as core::fmt::Display>::fmt', null, 'app'],
  ['library', 'inflate', null, 'libz.so.1.2.13'],
  ['own', 'price', '/srv/app/price.c', 'libshop.so.1'],
  ['unknown', '[unknown]', null, null],
])('%s: %s', (origin, name, file, module) => {
  const frame = { ...plainName(name, 'frame'), module, location: file ? wholeLine(file, 1) : null };
  const rules = RUNTIME_RULES.flatMap(({ frames }) => frames ?? []);
  expect(new FrameRoles([frame, plainName('main', 'frame')], Int32Array.of(0, 1), rules).originOf(0)).toBe(
    origin,
  );
});

test('a program that is all in packages keeps them', async () => {
  const trace = await open('check (node_modules/typescript/lib/tsc.js:9);memcpy 10');
  expect(trace.top({ profile: 0, hidesLibrary: true, ...ALL, sort: 'self' }).rows).toMatchObject([
    { name: 'check', self: 10 },
  ]);
});

test('the hottest instructions have the weights that perf script gives their addresses', async () => {
  const { request, samples } = perfFixture('fp');
  const trace = await analysed(request);
  const { frame } = trace
    .top({ profile: 0, ...ALL, sort: 'self' })
    .rows.find(({ name, module }) => name === 'spin' && module === 'load')!;
  const query = { profile: 0, frame: frame!, limit: 100 };
  const { rows } = trace.hotInstructions(query);
  const inSpin = samples.filter(
    ({ frames: [leaf] }) => leaf?.symbol.startsWith('spin') && leaf.file.endsWith('/load'),
  );
  const weights = [...Map.groupBy(inSpin, ({ frames }) => frames[0].address).values()].map((same) =>
    sum(same.map(({ weight }) => weight)),
  );
  expect(rows.map(({ self }) => self)).toEqual(weights.sort((a, b) => b - a));
  for (const row of rows)
    expect(`${row.place} ${row.text}`).toMatch(/^spin\+0x[\da-f]+ (mov|add|lea|test|j|sub|inc|nop)/);

  const reopened = await analysed(request);
  rmSync(request.file);
  expect(reopened.hotInstructions(query).rows).toEqual(
    rows.map((row) => ({ ...row, place: null, text: null })),
  );
});

test('top and diff take both switches', () => {
  const file = fileOf(foldedFrom('main;sum;add_[i] 60', 'main;copy;memcpy 40'));
  const selves = (...options: string[]) =>
    json('top', file, ...options).profiles[0].functions.flatMap(({ name, self }) =>
      self > 0 ? `${name} ${self}` : [],
    );
  expect(selves('--fold-inlined')).toEqual(['sum 60', 'memcpy 40']);
  expect(selves('--hide-libraries')).toEqual(['add_[i] 60', 'copy 40']);
  const later = fileOf(foldedFrom('main;sum;add_[i] 60', 'main;copy;memcpy 400'));
  expect(json('diff', file, later, '--hide-libraries').rows[0]).toMatchObject({
    name: 'copy',
    before: 40,
    after: 400,
  });
});

test('a regression in library code is charged to its caller, and idleness is none', () => {
  const [before, after] = [
    ['main;copy;memcpy 100', 'main;copy;memset 100', 'main;hash 500', '(idle) 100', 'main;early 1'],
    ['main;copy;memcpy 300', 'main;copy;memset 250', 'main;hash 500', '(idle) 900', 'main;late 1'],
  ].map((lines) => fileOf(foldedFrom(...lines)));
  expect(json('diff', before, after).findings.map(({ text }) => text)).toEqual([
    'copy, with the library code that it calls, accounts for 350 more: 200 → 550.',
    'memcpy itself accounts for 200 more: 100 → 300.',
    'memset itself accounts for 150 more: 100 → 250.',
  ]);
  expect(json('diff', before, before).findings).toEqual([]);
});
