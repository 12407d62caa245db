import { join } from 'node:path';
import { describe, expect, test } from 'vitest';
import { ingest } from '../../../main/engine/ingest.ts';
import { WORKER_ENTRY } from '../../../main/engine/machine-workers.ts';
import { Workers } from '../../../main/parallel/workers.ts';
import { COLUMNS, TABLES } from '../../../main/store/schema.ts';
import { TraceFile } from '../../../main/store/trace-file.ts';
import { STAGES } from '../../../shared/input/ingest.ts';
import { mallocFixture } from '../../fixtures/malloc.ts';
import { perfFixture } from '../../fixtures/perf.ts';
import { scratch } from '../../fixtures/unpacked.ts';
import { v8Snapshots } from '../../fixtures/v8.ts';
import { SAMPLE } from './traces.ts';

const FIXTURES = join(import.meta.dirname, '../../fixtures');

/** All that an analysis stores, in a library of its own. */
async function storedBy(count: number, request, stops = []) {
  process.env.STILLFRAME_HOME = scratch().folder;
  const [workers, announced] = [() => new Workers(count, WORKER_ENTRY, true), []];
  for (const through of stops) await ingest(request, { through, workers });
  const file = new TraceFile(
    await ingest(request, { workers, onStage: (_, stage) => announced.push(stage) }),
    'existing',
  );
  expect(announced.toSorted()).toEqual(STAGES.toSorted());
  expect(announced.indexOf('paths')).toBeGreaterThan(announced.indexOf('dominators'));
  const tables = Object.keys(TABLES).filter((name) => name !== 'origin' && name !== 'stages');
  const stored = [
    ...tables.map((name) => [name, JSON.stringify(file.rows(name as never))]),
    ...Object.keys(COLUMNS).map((name) => [
      name,
      file.has(name as never) && file.column(name as never).join(),
    ]),
  ];
  file.close();
  return Object.fromEntries(stored);
}

const differences = (one, other) => Object.keys(one).filter((name) => one[name] !== other[name]);

describe.each([
  ['a Haskell core', () => SAMPLE],
  ['a core of C', () => mallocFixture('pools').request],
  ['a V8 snapshot', () => ({ file: v8Snapshots('shop').first })],
  ['a Java dump', () => ({ file: join(FIXTURES, 'hprof/shop.hprof.zst') })],
  ['a recording', () => perfFixture('dwarf').request],
])('%s', (_, requestOf) => {
  test('is stored the same by 1, 2 and 8 workers, and when it is resumed', async () => {
    const request = requestOf();
    const alone = await storedBy(1, request);
    expect(differences(alone, await storedBy(2, request))).toEqual([]);
    expect(differences(alone, await storedBy(8, request))).toEqual([]);
    expect(differences(alone, await storedBy(2, request, ['waits']))).toEqual([]);
  });
});

test('a small input starts no worker', async () => {
  const workers = () => new Workers(8, '/no/such/entry.js');
  await expect(ingest(SAMPLE, { workers })).resolves.toMatch(/sqlite$/);
});

test('a worker that fails ends the analysis with its error, and the next goes on', async () => {
  process.env.STILLFRAME_HOME = scratch().folder;
  const workers = () => new Workers(2, scratch().write('worker.js', 'throw new Error("out of order")'), true);
  await expect(ingest(SAMPLE, { workers })).rejects.toThrow('out of order');
  expect(new TraceFile(await ingest(SAMPLE), 'existing').stages()).toEqual(STAGES);
});
