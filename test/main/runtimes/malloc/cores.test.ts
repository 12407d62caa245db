import { describe, expect, test } from 'vitest';
import { mallocFixture } from '../../../fixtures/malloc.ts';
import { checkHeapClaims } from '../../analysis/findings/heap-checker.ts';
import { everyExport } from '../../engine/sharing/exporting.ts';
import { ALL, analysed } from '../../engine/traces.ts';

async function open(name: string) {
  const fixture = mallocFixture(name);
  const trace = await analysed(fixture.request);
  const { data } = trace.own;
  const bytesOf = (...kinds: string[]) =>
    trace.info().memory.rows.reduce((sum, { kind, bytes }) => sum + (kinds.includes(kind) ? bytes : 0), 0);
  const retainedBy = (name: RegExp) =>
    [...data.column('site').keys()]
      .filter((object) => name.test(data.siteOf(object).name))
      .map((object) => data.cell('retained', object));
  return { ...fixture, trace, info: trace.info(), bytesOf, retainedBy };
}

describe.each(['pools', 'arm'])('%s', (name) => {
  test('has the totals of mallinfo2, and the leak that the program counted', async () => {
    const { info, bytesOf, expected, trace } = await open(name);
    expect([bytesOf('malloc-used'), bytesOf('malloc-free')]).toEqual([expected.used, expected.free]);
    expect(info.unreachable).toEqual({ objects: expected.lostBlocks, bytes: expected.lostBytes });
    const cached = info.memory.rows.find((row) => /thread caches/.test(row.name)).bytes;
    // mallinfo2 also counts the thread's arena itself: 2,200 bytes, after its heap's header of 48.
    expect(info.heap.bytes + expected.lostBytes + cached).toBe(expected.used - 2256);
    expect(trace.findings().map(({ rule }) => rule)).not.toContain('heap-damage');
    checkHeapClaims(trace);
  });

  test('charges blocks to the global or the thread that holds them', async () => {
    const { retainedBy, expected } = await open(name);
    expect(retainedBy(/^queue$/)).toEqual([expected.queueBytes]);
    // A pointer into a mapped chunk holds it, and so does one to an aligned allocation.
    expect(retainedBy(/^inside$/)[0]).toBeGreaterThan(300_000);
    expect(retainedBy(/^aligned_table$/)[0]).toBeGreaterThan(204_800);
    const ofThreads = retainedBy(/of native thread/).reduce((sum, bytes) => sum + bytes, 0);
    expect(ofThreads).toBeGreaterThanOrEqual(expected.stackBytes + expected.localBytes);
  });
});

test('a leak’s finding shows a sample, which no export has', async () => {
  const { trace } = await open('pools');
  const leak = trace.findings().find(({ rule }) => rule === 'unreachable-blocks');
  expect(leak.evidence[0].text).toMatch(/^At least 100 .*"ticket swordfish"/);
  for (const [what, bytes] of everyExport(trace)) expect(bytes.includes('swordfish'), what).toBe(false);
});

test.each([
  ['overflow', /header/],
  ['top', /header/],
  ['use-after-free', /free list/],
  ['double-free', /free list/],
])('%s is a finding that names the block', async (how, title) => {
  const { trace, expected } = await open(`pools-${how}`);
  const damage = trace.findings().find(({ rule }) => rule === 'heap-damage');
  expect(damage.title).toMatch(title);
  expect(damage.text).toContain(`${expected.damaged}.`);
});

test('memory that someone else took with sbrk is no damage, and hides no holder', async () => {
  const { trace, info, expected, retainedBy } = await open('pools-sbrk');
  expect(retainedBy(/^queue$/)).toEqual([expected.queueBytes]);
  expect(trace.findings().map(({ rule }) => rule)).not.toContain('heap-damage');
  expect(info.unreachable.bytes).toBeLessThanOrEqual(expected.lostBytes);
});

test('a main arena that goes on in mappings has all its blocks', async () => {
  const { bytesOf, expected, retainedBy } = await open('scattered');
  expect([bytesOf('malloc-used'), bytesOf('malloc-free')]).toEqual([expected.used, expected.free]);
  expect(retainedBy(/^queue$/)).toEqual([expected.queueBytes]);
});

test('a heap with a damaged header is not called examined', async () => {
  const { info } = await open('pools-overflow');
  expect(info.examined.filter((part) => part.includes('malloc'))).toEqual([
    'what could be read of glibc’s `malloc`',
  ]);
});

test('jemalloc is named, weighed and not called examined', async () => {
  const { info, expected, bytesOf } = await open('pools-jemalloc');
  expect(info.notExamined.find(({ subject }) => subject === 'heap').reason).toContain('jemalloc');
  expect(info.examined.join()).not.toContain('malloc');
  expect(bytesOf('other')).toBeGreaterThan(expected.queueBytes);
  expect(info.unreachable).toBeNull();
});

test('a core that is cut calls nothing unreachable and nothing damaged', async () => {
  const { request, core, write } = mallocFixture('pools');
  for (const share of [0.1, 0.5, 0.9, 0.99]) {
    const trace = await analysed({
      ...request,
      file: write(`cut-${share}`, core.subarray(0, core.length * share)),
    });
    expect(trace.info().unreachable).toBeNull();
    expect(trace.findings().filter(({ rule }) => /unreachable|damage/.test(rule))).toEqual([]);
  }
});

describe('a Haskell program', () => {
  test('has the totals of its runtime and of mallinfo2', async () => {
    const { bytesOf, expected } = await open('buffers');
    expect(bytesOf('live', 'garbage', 'pinned-waste', 'spare')).toBe(expected.ghcBytes);
    expect([bytesOf('malloc-used'), bytesOf('malloc-free')]).toEqual([expected.used, expected.free]);
  });

  test('is charged with its pinned blocks and its foreign buffers', async () => {
    const { trace, expected } = await open('buffers');
    const claimOf = (rule) =>
      trace
        .findings()
        .find((finding) => finding.rule === rule)
        .heapClaims.find(({ claim }) => claim === 'outside');
    expect(claimOf('foreign-buffers')).toMatchObject({ area: 'malloc', count: 100, bytes: 100 * 30_016 });
    // One block may be charged to a handle's buffer. Each token has 32 bytes and a header of 16.
    expect(expected.pinnedBlocks - claimOf('pinned-fragmentation').count).toBeLessThanOrEqual(1);
    expect(claimOf('pinned-fragmentation').bytes / (expected.pinnedBlocks * (4096 - 48))).toBeCloseTo(1, 1);
    expect(trace.census({ ...ALL, by: 'type', sort: 'bytes' }).rows.filter(({ area }) => area)).toEqual([]);
    checkHeapClaims(trace);
  });

  test('opens with an incomplete heap if its core lacks its end', async () => {
    const { request, core, write } = mallocFixture('buffers');
    const trace = await analysed({ ...request, file: write('cut', core.subarray(0, -500_000)) });
    expect(trace.own.data.rows('heap')[0].isComplete).toBe(false);
    expect(trace.info().heap.objects).toBe((await analysed(request)).info().heap.objects);
  });

  test('has no leak in what its dead finalizers will free, or what a byte array points at', async () => {
    const { info } = await open('buffers');
    expect(info.outside.finalizing).toEqual({ objects: 40, bytes: 40 * 20_016 });
    expect(info.unreachable.bytes).toBeLessThan(20_000);
  });
});
