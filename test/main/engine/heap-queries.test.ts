import { beforeAll, describe, expect, test } from 'vitest';
import { ingest } from '../../../main/engine/ingest.ts';
import { ghcFixture } from '../../fixtures/ghc.ts';
import { ALL, analysed, analysedFixture, SAMPLE, SAMPLE_FACTS } from './traces.ts';

const { cache_leak: cache, thunk_leak: thunks } = SAMPLE_FACTS;

describe('on the sample', () => {
  let trace;
  let replies;
  beforeAll(async () => {
    trace = await analysed(SAMPLE);
    replies = trace.findTypes(cache.constructor)[0].subject;
  });

  test('every census and tree adds up to the heap, and trees to what is outside it too', () => {
    const { bytes } = trace.info().heap;
    const total = ({ rows }) => rows.reduce((sum, row) => sum + row.bytes, 0);
    for (const by of ['type', 'source', 'module'])
      expect(total(trace.census({ by, sort: 'bytes', ...ALL }))).toBe(bytes);
    expect(total(trace.retainerSets(ALL))).toBe(bytes);
    for (const bottomUp of [false, true]) {
      expect(
        trace.flame({ tree: { kind: 'retained', bottomUp }, focus: 0, minShare: 0.1, maxDepth: 1 }).boxes[0]
          .total,
      ).toBe(bytes + trace.info().outside.malloc.bytes + (trace.info().outside.pinned?.bytes ?? 0));
    }
  });

  test('a folded path names the thread, the TVar and the map', () => {
    const path = trace.path({ object: trace.describe(replies).example, fold: true });
    expect(path[0].category).toBe('thread');
    expect(path.slice(-3).map(({ name }) => name)).toEqual(['TVar', 'Map.Bin', 'CachedReply']);
  });

  test('the far end of the thunk chain is one folded step, and as many unfolded ones as there are thunks', () => {
    const { subject } = trace.findTypes('thunk recordRequest')[0];
    const [{ object }] = trace.objects({ subject, offset: thunks.count - 1, limit: 1 }).rows;
    expect(trace.path({ object, fold: true }).at(-1).repeat).toBe(thunks.count);
    expect(
      trace.path({ object, fold: false }).filter(({ name }) => name === 'thunk recordRequest'),
    ).toHaveLength(thunks.count);
  });

  test('the retainer tree leads every reply through the map to one TVar, without which all would go', () => {
    const [map] = trace.retainers({ subject: replies, trail: [], ...ALL }).rows;
    const [tvar] = trace.retainers({ subject: replies, trail: [map.key], ...ALL }).rows;
    expect([map, tvar]).toMatchObject([
      { name: 'Map.Bin', count: cache.count, holds: cache.count },
      { name: 'TVar', count: 1, holds: cache.count },
    ]);
    const freedBytes = trace.describe(tvar.subject).retained;
    expect(trace.without({ subject: replies, ignore: [tvar.subject] })).toEqual({
      stillAlive: 0,
      count: cache.count,
      freedBytes,
    });
  });

  test('the two TVars are different retainers', () => {
    const [first, second] = trace.retainerSets(ALL).rows;
    expect([first, second].map(({ retainers }) => retainers.map(({ category }) => category))).toEqual([
      ['mutable'],
      ['thunk'],
    ]);
    expect(first.name).toMatch(/^TVar in /);
  });
});

describe('on the profiled program', () => {
  test('the large retainer sets have the sizes and names that +RTS -hr gave', async () => {
    const { trace, expected } = await analysedFixture('profiled');
    const large = trace.retainerSets(ALL).rows.filter(({ bytes }) => bytes > 50_000);
    expect(large.map(({ bytes }) => bytes)).toEqual(
      Object.values(expected.census).filter((bytes) => bytes > 50_000),
    );
    expect(large.map(({ retainers }) => retainers.map(({ name }) => name).sort())).toEqual([
      ['Main.openSite,Main.main', 'SYSTEM.SYSTEM'],
      ['Main.openEditor,Main.main'],
      ['Main.openEditor,Main.main', 'Main.openSite,Main.main', 'SYSTEM.SYSTEM'],
    ]);
  });

  test('ignoring the IORef frees the drafts but not what the TVar shares', async () => {
    const { trace } = await analysedFixture('profiled');
    const [drafts, shared] = ['DraftDoc', 'SharedDoc'].map((name) => trace.findTypes(name)[0].subject);
    const { object } = trace
      .path({ object: trace.describe(drafts).example, fold: true })
      .find(({ name }) => name === 'IORef');
    const stillAlive = (subject) =>
      trace.without({ subject, ignore: [{ kind: 'object', object }] }).stillAlive;
    expect([drafts, shared].map(stillAlive)).toEqual([0, 2000]);
  });
});

test('growth by type is the difference of the two censuses that GHC took, and one holder has it', async () => {
  const before = ghcFixture('faults/growth-before');
  const { trace, expected } = await analysedFixture('faults/growth-after');
  trace.setBaseline(await ingest(before.request));
  const types = trace.growth({ by: 'type', offset: 0, limit: 3 }).rows;
  for (const row of types)
    expect([row.before, row.after]).toEqual([
      before.expected.census[row.fullName],
      expected.census[row.fullName],
    ]);
  const grown = types.reduce((sum, row) => sum + row.after - row.before, 0);

  const [holder] = trace.growth({ by: 'holder', ...ALL }).rows;
  expect([holder.name, holder.after - holder.before]).toEqual(['IORef → Map.Bin', grown]);
  for (const bottomUp of [false, true]) {
    const { boxes } = trace.flame({
      tree: { kind: 'growth', bottomUp },
      focus: 0,
      minShare: 0.01,
      maxDepth: 9,
    });
    expect(boxes.find(({ name }) => name === 'Session').change).toEqual({
      before: 2000 * 24,
      after: 7000 * 24,
    });
  }
});

test('every node of the retained tree has a path of its own, even beside one of the same name', async () => {
  const trace = await analysed(SAMPLE);
  const tree = { kind: 'retained', bottomUp: false } as const;
  const { boxes } = trace.flame({ tree, focus: 0, minShare: 0.001, maxDepth: 4 });
  expect(boxes.filter(({ name, depth }) => name === 'TVar' && depth === 2).length).toBeGreaterThan(1);
  for (const { node } of boxes) {
    const { trail } = trace.flame({ tree, focus: node, minShare: 1, maxDepth: 0 });
    expect(trace.followPath({ tree, path: trail.slice(1).map(({ id }) => id) })).toEqual(trail);
  }
  trace.close();
});

test('a type has one row of growth, though one place built most of it in only one heap', async () => {
  const before = ghcFixture('faults/large-caf');
  const { trace } = await analysedFixture('faults/growth-after');
  trace.setBaseline(await ingest(before.request));
  const lists = trace.growth({ by: 'type', ...ALL }).rows.filter(({ name }) => name === 'list');
  expect(lists.map((row) => [row.before > 0, row.after > 0])).toEqual([[true, true]]);
});
