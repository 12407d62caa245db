import { describe, expect, test } from 'vitest';
import { ALL, analysed, analysedFixture, SAMPLE, SAMPLE_FACTS, threadLabelled } from './traces.ts';

test('the sample has its deadlock and its two leaks, on the right lines', async () => {
  const findings = (await analysed(SAMPLE)).findings();
  expect(findings).toMatchObject([
    { kind: 'deadlock', location: SAMPLE_FACTS.deadlock.restock.at },
    { kind: 'leak', rule: 'accumulation', location: SAMPLE_FACTS.cache_leak.at },
    { kind: 'leak', rule: 'thunk-chain', location: SAMPLE_FACTS.thunk_leak.at },
  ]);
  expect(findings[0].evidence[1].location).toMatchObject(SAMPLE_FACTS.deadlock.refund.at);
});

describe.each([
  ['accumulation', 'accumulation'],
  ['thunk-chain', 'thunk-chain'],
  ['large-caf', 'large-global'],
  ['deep-stack', 'deep-stack'],
  ['stuck-threads', 'stuck-threads'],
  ['lock-cycle', 'deadlock'],
])('%s', (name, rule) => {
  test('is the only finding, with its line and count', async () => {
    const { trace, expected } = await analysedFixture(`faults/${name}`);
    const findings = trace.findings();
    expect(findings).toMatchObject([{ rule, location: { line: expected.at.line } }]);
    if (expected.count)
      expect(findings[0].title + findings[0].text).toContain(expected.count.toLocaleString('en'));
  });

  test('has a healthy twin in which nothing stands out', async () => {
    expect((await analysedFixture(`faults/${name}-healthy`)).trace.findings()).toEqual([]);
  });
});

test.each([
  'lock-cycle',
  'black-hole-cycle',
  'orphan-wait',
  'orphan-wait-healthy',
  'blocked-throw',
  'idle-workers',
  'stuck-threads',
])('the deadlocked threads of %s are those that the program strands', async (name) => {
  const { trace, expected } = await analysedFixture(`faults/${name}`);
  const deadlocked = trace
    .threads(ALL)
    .rows.filter(({ thread }) => (trace.wait(thread)?.deadlock ?? null) !== null);
  expect(deadlocked.map(({ label }) => label)).toEqual(expected.deadlocked);
  for (const { thread } of deadlocked) {
    const cycle = trace.deadlock(trace.wait(thread).deadlock).threads.filter(({ inCycle }) => inCycle);
    expect(cycle.map(({ label }) => label)).toEqual(expected.cycle ?? []);
  }
});

test.each([
  ['stuck-threads', 'handler-7', 'holder'],
  ['blocked-throw', 'killer', 'masked'],
  ['black-hole-cycle', 'left', 'right'],
  ['lock-cycle', 'clerk-1', 'clerk-2'],
])('in %s, %s waits for %s', async (name, waiter, awaited) => {
  const { trace } = await analysedFixture(`faults/${name}`);
  expect(trace.wait(threadLabelled(trace, waiter)).waitsFor.map(({ label }) => label)).toEqual([awaited]);
});

test('a thread in retry waits on the TVar that it read, which its filler can reach', async () => {
  const { trace } = await analysedFixture('faults/orphan-wait-healthy');
  const thread = threadLabelled(trace, 'stm-waiter');
  expect(trace.wait(thread).objects).toMatchObject([{ type: 'TVAR' }]);
  expect(trace.reachers(thread).threads).toMatchObject([{ label: 'filler', deadlocked: false }]);
});

test.each(['mvar-waiter', 'stm-waiter'])('only an exception can end the wait of %s', async (label) => {
  const { trace } = await analysedFixture('faults/orphan-wait');
  expect(trace.wait(threadLabelled(trace, label)).thrower).toContain('ThreadId');
  expect(trace.findings()).toEqual([]);
});

test('the threads that share memory are named, and so is what their calls hold', async () => {
  const trace = await analysed(SAMPLE);
  const { threads } = trace.sharers();
  expect(threads.length).toBeGreaterThan(1);
  const held = threads.flatMap(({ thread }) => trace.locals(thread).rows.map(({ object }) => object.type));
  expect(held).toContain('TVAR');
});
