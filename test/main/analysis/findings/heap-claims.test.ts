import { globSync } from 'node:fs';
import { dirname, join } from 'node:path';
import * as fc from 'fast-check';
import { expect, test } from 'vitest';
import { holdersPhrase } from '../../../../main/analysis/findings/heap/holder-words.ts';
import { ghcFixture } from '../../../fixtures/ghc.ts';
import { v8Snapshots } from '../../../fixtures/v8.ts';
import { analysed, SAMPLE } from '../../engine/traces.ts';
import { sum } from '../graphs.ts';
import { checkHeapClaims } from './heap-checker.ts';
import { at, HOLDERS, MadeHeap, STRUCTURES } from './made-heaps.ts';

const FIXTURES = join(import.meta.dirname, '../../../fixtures');
const MB = 1e6;
const UNREADABLE = /not-haskell|compacting-mid-gc/;

test.each([
  ['the sample', () => SAMPLE],
  ...globSync('**/core.zst', { cwd: join(FIXTURES, 'ghc') })
    .filter((core) => !UNREADABLE.test(core))
    .map((core) => [dirname(core), () => ghcFixture(dirname(core)).request]),
  ...globSync('hprof/**/*.hprof.zst', { cwd: FIXTURES }).map((name) => [
    name,
    () => ({ file: join(FIXTURES, name) }),
  ]),
  ['a shop in JavaScript', () => ({ file: v8Snapshots('shop').second })],
])('every claim on %s holds', async (_, request) => {
  const trace = await analysed(request());
  const blamed = checkHeapClaims(trace);
  expect(blamed.size > 0).toBe(trace.findings().some(({ heapClaims }) => heapClaims));
});

test('async calls behind a gate and writes that a stream has not finished are found', async () => {
  const trace = await analysed({ file: v8Snapshots('stalled').first });
  checkHeapClaims(trace);
  expect(trace.findings().map(({ rule, title, location }) => [rule, title, location?.line])).toEqual([
    ['unsent-writes', expect.stringContaining('`sink`'), undefined],
    ['suspended-calls', expect.stringMatching(/^30 async calls.*`waiters` of `Gate`/), 11],
  ]);
});

const fault = fc.record({
  structure: fc.constantFrom(...Object.keys(STRUCTURES)),
  holder: fc.constantFrom(...Object.keys(HOLDERS)),
  megabytes: fc.integer({ min: 2, max: 6 }),
});

function planted(faults) {
  const heap = new MadeHeap();
  const firsts = faults.map(({ structure, holder, megabytes }, number) => {
    const first = STRUCTURES[structure](heap, megabytes * MB);
    HOLDERS[holder](heap, first, number);
    return first;
  });
  return { heap, firsts };
}

const RULES = {
  chain: 'thunk-chain',
  lazy: 'lazy-field',
  closures: 'captured',
  channel: 'unread-channel',
  queue: 'unread-channel',
};

test('each planted fault is one finding, of its own size and cause', async () => {
  const property = fc.asyncProperty(fc.array(fault, { minLength: 1, maxLength: 4 }), async (faults) => {
    const trace = await planted(faults).heap.analysed();
    checkHeapClaims(trace);
    const cause = (rule) => (Object.values(RULES).includes(rule) ? rule : 'size');
    expect(
      trace
        .findings()
        .map(({ rule, bytes }) => [cause(rule), Math.round(bytes / MB)])
        .sort(),
    ).toEqual(faults.map(({ structure, megabytes }) => [RULES[structure] ?? 'size', megabytes]).sort());
    trace.close();
  });
  await fc.assert(property, { seed: 16, numRuns: 40 });
});

test('whatever else refers to whatever, every claim holds and nearly every byte is spoken of', async () => {
  const links = fc.array(fc.tuple(fc.nat(), fc.nat(), fc.boolean()), { maxLength: 12 });
  const property = fc.asyncProperty(
    fc.array(fault, { minLength: 1, maxLength: 4 }),
    links,
    async (faults, extra) => {
      const { heap } = planted(faults);
      const objects = heap.edges.length - 1;
      // Half of them start near a holder, where they shorten paths.
      for (const [from, to, isNear] of extra)
        heap.link(
          isNear ? heap.edges[0][from % heap.edges[0].length] : 1 + (from % objects),
          1 + (to % objects),
        );
      const trace = await heap.analysed();
      const blamed = checkHeapClaims(trace);
      // Each link can cut off a part that is below the megabyte from which any holder is a finding.
      const unmentioned = sum(heap.size) - sum([...blamed].map((object) => heap.size[object]));
      expect(unmentioned).toBeLessThan(Math.min(extra.length + 0.1, (0.5 * sum(heap.size)) / MB) * MB);
      trace.close();
    },
  );
  await fc.assert(property, { seed: 16, numRuns: 60 });
});

test('two collections of the same entries are one finding that names both', async () => {
  const heap = new MadeHeap();
  const orders = Array.from({ length: 1000 }, () => heap.add('Order', at(10), 2000));
  for (const number of [0, 1])
    HOLDERS.field(heap, heap.add('array', { category: 'collection' }, 8000, ...orders), number);
  const trace = await heap.analysed();
  checkHeapClaims(trace);
  expect(trace.findings()).toHaveLength(1);
  expect(trace.findings()[0].title + trace.findings()[0].text).toMatch(/cache0.*cache1|cache1.*cache0/);
});

test('the large fields of a few entries belong to their collection', async () => {
  const heap = new MadeHeap();
  const sessions = Array.from({ length: 12 }, () =>
    heap.add('Session', { owner: '`Session`', module: 'shop' }, 24),
  );
  for (const session of sessions) heap.link(session, STRUCTURES.buffer(heap, MB), 'history');
  HOLDERS.field(heap, heap.add('array', { category: 'collection' }, 96, ...sessions), 0);
  expect((await heap.analysed()).findings()).toMatchObject([
    {
      title: 'The field `cache0` of `Service0` holds 99% of the heap.',
      text: expect.stringContaining('12 `Session`'),
    },
  ]);
});

test('threads that each hold a little are one cause', async () => {
  const heap = new MadeHeap();
  for (let number = 0; number < 300; number++)
    heap.link(0, heap.add('Thread', { category: 'thread' }, 100, STRUCTURES.buffer(heap, 10_000)));
  const trace = await heap.analysed();
  checkHeapClaims(trace);
  expect(trace.findings()).toMatchObject([{ title: '300 threads hold 100% of the heap.' }]);
});

test.each([
  [['pool-1-thread-1', 'pool-1-thread-2'], '2 threads named “pool-1-thread-#”'],
  [['pool-1-thread-1', 'pool-2-thread-1'], '2 threads named “pool-#-thread-#”'],
  [['pool-1-thread-1', 'timer-1'], '2 threads'],
])('threads %j are named only by what all have', (labels, phrase) => {
  const evidence = { site: () => [0, 1], sites: labels.map((label) => ({ name: `Thread “${label}”` })) };
  const held = labels.map((_, object) => ({ object, holder: { by: 'thread' } }));
  expect(holdersPhrase(evidence as never, held as never).phrase).toBe(phrase);
});
