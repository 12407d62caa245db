// Real snapshots of programs whose heaps are known by construction.
import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { beforeAll, describe, expect, test } from 'vitest';
import { ingest } from '../../../../main/engine/ingest.ts';
import { V8_PROGRAMS, v8Snapshots } from '../../../fixtures/v8.ts';
import { json } from '../../cli/run.ts';
import { ALL, analysed } from '../../engine/traces.ts';
import { onlyObject, pathTo } from '../heaps.ts';

const PROGRAM = join(V8_PROGRAMS, 'shop.cjs');
const lineOf = (text: string) =>
  readFileSync(PROGRAM, 'utf8')
    .split('\n')
    .findIndex((line) => line.includes(text)) + 1;

let files, trace;
beforeAll(async () => {
  files = v8Snapshots('shop');
  trace = await analysed({ file: files.second });
  return () => trace.close();
});

test('a class is counted, and linked to its constructor', () => {
  expect(trace.findTypes('Session')).toMatchObject([
    { count: 3000, location: { file: PROGRAM, line: lineOf('constructor(number)') } },
  ]);
});

test('the growing Map is the finding', () => {
  expect(trace.findings()).toMatchObject([
    {
      rule: 'accumulation',
      title: expect.stringContaining('`sessions` of `Registry`'),
      text: expect.stringContaining('3,000 `Session`'),
    },
  ]);
});

test('a closure holds its variable by name', () => {
  const path = pathTo(trace, 'Report');
  expect(path.map(({ edge }) => edge).slice(-3)).toEqual(['printer', 'context', 'report']);
  expect(path.at(-3)).toMatchObject({
    name: 'function print',
    location: { line: lineOf('function print(') },
  });
  expect(trace.object(path.at(-3).object).preview).toBe('closure over report');
  expect(trace.object(path.at(-1).object).preview).toBe('{title: "café \\"menu\\"", …}');
});

test('a path takes a weak reference only when asked', () => {
  expect(
    pathTo(trace, 'Logo')
      .map(({ edge }) => edge)
      .slice(1),
  ).toEqual(['theme', 'parts', '[0]', '[0]']);
  expect(pathTo(trace, 'Logo', true).slice(-2)).toMatchObject([{ name: 'WeakRef' }, { weak: true }]);
});

test('the value in a WeakMap belongs to its key', () => {
  expect(onlyObject(trace, 'Detail').dominator).toBe(onlyObject(trace, 'Key').id);
  expect(pathTo(trace, 'Detail').at(-2).name).toBe('Key');
});

describe('compared by id', () => {
  test('objects that replace others are new, though their number is the same', async () => {
    trace.setBaseline(await ingest({ file: files.first }));
    expect(trace.baseline().canMatchIds).toBe(true);
    const { rows } = trace.growth({ ...ALL, by: 'new' });
    const count = (type: string) => rows.find(({ name }) => name === type)?.countAfter;
    expect(['Session', 'Draft', 'Registry'].map(count)).toEqual([2500, 300, undefined]);
    const { subject } = rows.find(({ name }) => name === 'Session');
    expect(trace.objects({ ...ALL, subject }).total).toBe(2500);
  });

  test('a later snapshot is no baseline for that', async () => {
    const earlier = await analysed({ file: files.first });
    earlier.setBaseline(await ingest({ file: files.second }));
    expect(earlier.baseline().canMatchIds).toBe(false);
    earlier.close();
  });
});

test('allocation stacks are a profile of what is still alive', () => {
  const file = v8Snapshots('shop', { flags: ['--track-heap-objects'] }).second;
  const [alive] = json('top', file, '--limit', '0').profiles;
  expect(alive).toMatchObject({ name: 'Still alive', unit: 'bytes' });
  // Each session has 40 slots, of 4 bytes at least.
  expect(alive.functions.find(({ name }) => name === 'logIn').total).toBeGreaterThan(3000 * 40 * 4);
});

test('equal strings are found, and not quoted', async () => {
  const copies = await analysed({ file: v8Snapshots('copies').first });
  expect(copies.findings()).toMatchObject([
    {
      rule: 'duplicates',
      text: expect.stringContaining('about 40,000 copies of a string of 120 characters'),
    },
  ]);
  // Only the evidence shows a few elements, which it reads from the dump.
  for (const finding of copies.findings())
    expect(JSON.stringify({ ...finding, evidence: [] })).not.toContain('browser');
  copies.close();
});
