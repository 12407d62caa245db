import fs from 'node:fs';
import path from 'node:path';
import * as fc from 'fast-check';
import { describe, expect, test } from 'vitest';
import { analyseWaits } from '../../../../main/analysis/deadlocks.ts';
import { findCrash } from '../../../../main/analysis/findings/crash.ts';
import { findDeadlocks } from '../../../../main/analysis/findings/deadlocks.ts';
import { ingest } from '../../../../main/engine/ingest.ts';
import { referenceBetween } from '../../../../main/engine/derived/edges.ts';
import { waitRecords } from '../../../../main/engine/derived/wait-records.ts';
import { TraceData } from '../../../../main/engine/trace-data.ts';
import { NO_STACK, StackBuilder } from '../../../../main/models/stacks.ts';
import { TraceFile } from '../../../../main/store/trace-file.ts';
import { quietText } from '../../../../shared/text/findings.ts';
import { ghcFixture } from '../../../fixtures/ghc.ts';
import { hprofFixture } from '../../../fixtures/hprof.ts';
import { lockFixture } from '../../../fixtures/locks.ts';
import { nativeFixture } from '../../../fixtures/native.ts';
import { ALL, analysed, analysedFixture, SAMPLE } from '../../engine/traces.ts';
import { SEEDED, toGraph } from '../graphs.ts';
import { checkThreadClaims } from './thread-checker.ts';

const FIXTURES = path.join(import.meta.dirname, '../../../fixtures');
const LOCKS = { file: path.join(FIXTURES, 'hprof/locks/locks.hprof.zst') };
const UNREADABLE = /compacting-mid-gc|not-haskell/;
const CORES = fs
  .globSync('**/core.zst', { cwd: path.join(FIXTURES, 'ghc') })
  .map((file) => path.dirname(file))
  .filter((name) => !UNREADABLE.test(name));

async function checkInput(request) {
  const data = new TraceData(new TraceFile(await ingest(request), 'existing'));
  const hasHeap = data.rows('sites').length > 0;
  const [first, target] = hasHeap
    ? [data.column('firstEdge'), data.column('edgeTarget')]
    : [[], new Int32Array()];
  const isNative = data.rows('threads').every(({ kind }) => kind === 'native');
  const findings = data.rows('findings');
  checkThreadClaims(
    {
      threads: data.rows('threads'),
      frames: data.rows('frames'),
      stacks: data.stacks(),
      crashes: data.rows('crashes'),
      waits: waitRecords(data),
      threadObject:
        hasHeap && !isNative ? [...data.column('threadObject')] : data.rows('threads').map((_, at) => at + 1),
      targetsOf: (object) =>
        isNative ? [] : [...target.subarray(first[object], first[object + 1])].filter((to) => to >= 0),
      fieldOf: (object, name) =>
        target
          .subarray(first[object], first[object + 1])
          .find((to) => to >= 0 && referenceBetween(data, object, to).edge === name),
      holdsIds: (object) =>
        !['runtime', 'thread'].includes(data.siteOf(object).category) &&
        data.rows('threads')[0].kind === 'haskell',
    },
    findings,
  );
  for (const { rule, threadClaims } of findings)
    if (['crash', 'deadlock', 'deep-stack', 'stuck-threads'].includes(rule))
      expect(threadClaims).not.toHaveLength(0);
}

test.each(CORES)('the claims about the threads of %s hold', (name) => checkInput(ghcFixture(name).request));

test.each([
  ['the sample', () => SAMPLE],
  ['Java’s locks', () => LOCKS],
  ['Java’s stalls', () => ({ file: path.join(FIXTURES, 'hprof/stalls/stalls.hprof.zst') })],
  ['a Java shop', () => hprofFixture('shop')],
  ['an Android hang', () => ({ file: path.join(FIXTURES, 'android/anr.txt') })],
  ['a native hang', () => lockFixture('kernel').request],
  ['a native crash', () => nativeFixture('eh-fault').request],
])('the claims about the threads of %s hold', (_, request) => checkInput(request()));

test('the claims about generated graphs hold', async () => {
  const THREADS = [1, 2, 3, 4, 5];
  const thread = fc.constantFrom(...THREADS);
  const wait = fc.record({
    thread,
    objects: fc.uniqueArray(fc.integer({ min: 6, max: 11 }), { minLength: 1, maxLength: 2 }),
    owners: fc.array(thread, { maxLength: 1 }),
    isMasked: fc.boolean(),
  });
  const holds = fc.array(fc.array(fc.integer({ min: 1, max: 11 }), { maxLength: 3 }), {
    minLength: 11,
    maxLength: 11,
  });
  const waiting = fc.uniqueArray(wait, { selector: (one) => one.thread, minLength: 2 });
  await fc.assert(
    fc.property(holds, waiting, fc.boolean(), (held, some, hasTimer) => {
      const waits = some.map((one) => ({ ...one, kind: 'variable' as const, onlyOwners: false }));
      const edges = [THREADS, ...held];
      for (const one of waits) edges[one.thread] = [...edges[one.thread], ...one.objects];
      const holdsIds = (object: number) => object > 7;
      const world = {
        threads: THREADS.map((id) => ({ id, label: null, stateText: 'waiting', stack: NO_STACK }) as never),
        frames: [],
        stacks: new StackBuilder().build(),
        awaitsTask: () => false,
        crashes: [],
        waits,
      };
      const throwing = { holdsIds, timers: hasTimer ? [1] : [] };
      const threadWaits = analyseWaits(toGraph(edges), Int32Array.from(THREADS), waits, true, throwing);
      const thrownTo = threadWaits.filter((one) => one.thrower !== undefined).map((one) => one.thread);
      const findings = findDeadlocks({ ...world, threadWaits });
      if (thrownTo.length > 0)
        findings.push({ threadClaims: [{ claim: 'only-exception', threads: thrownTo }] } as never);
      checkThreadClaims(
        { ...world, threadObject: THREADS, targetsOf: (object) => edges[object], holdsIds },
        findings,
      );
    }),
    { ...SEEDED, numRuns: 3000 },
  );
});

const rowsOf = (trace, wanted: string) => trace.threads(ALL).rows.filter(({ label }) => label === wanted);
const labelsOf = (trace, threads: number[]) => [...new Set(threads.map((one) => trace.thread(one).label))];

describe('crowds of Haskell threads', () => {
  test('are deadlocked only if no exception can reach them, or in a cycle of locks', async () => {
    const { trace, expected } = await analysedFixture('crowds');
    const deadlocked = trace
      .threads(ALL)
      .rows.map(({ thread }) => thread)
      .filter((one) => trace.isDeadlocked(one));
    expect(labelsOf(trace, deadlocked)).toEqual(expected.deadlocked);
    const throwerOf = (label: string) => trace.wait(rowsOf(trace, label)[0].thread).thrower;
    expect(throwerOf('timed')).toMatch(/^a timer/);
    expect(throwerOf('held')).toMatch(/ThreadId/);
    expect(trace.threadGroups(ALL).rows[0].deadlocked).toBeGreaterThan(0);
  });

  test('have a finding each, but for the idle pool, and only the locks are a cycle', async () => {
    const { trace } = await analysedFixture('crowds');
    const findings = trace.findings().filter(({ threadClaims }) => threadClaims);
    expect(
      findings
        .map(({ threads, threadClaims }) => [
          labelsOf(trace, threads).join(),
          threadClaims[0].claim === 'cycle',
        ])
        .sort(),
    ).toEqual([
      ['cycle-sell,cycle-refund,behind', true],
      ['held,timed', false],
      ['masked', false],
      ['qsem', false],
      ['qsemn', false],
      ['sleeper', false],
    ]);
    expect(findings[0].text).toMatch(/probably `till`.*probably `stock`/);
    const declaration = 10;
    expect(findings.flatMap(({ evidence }) => evidence.map(({ location }) => location?.line))).not.toContain(
      declaration,
    );
    expect(findings.map(({ title }) => title)).toContain('120 threads are sleeping at one place.');
  });
});

describe('Java’s locks', () => {
  test.each([
    ['charge', true],
    ['refund', true],
    ['orphan', true],
    ['timed', false],
    ['behind-timed', false],
    ['queued', false],
    ['monitor', null],
  ])('whether %s is deadlocked is %s', async (label, verdict) => {
    const trace = await analysed(LOCKS);
    expect(trace.isDeadlocked(rowsOf(trace, label)[0].thread)).toBe(verdict);
  });

  test('are named by their fields, and the idle pool is no finding', async () => {
    const findings = (await analysed(LOCKS)).findings().filter(({ threadClaims }) => threadClaims);
    expect(findings.map(({ text }) => text)).toEqual([
      expect.stringMatching(/`journal` of `Locks.Bank`.*`accounts` of `Locks.Bank`/),
      expect.stringMatching(/`LEFT` of class `Locks` has finished/),
      expect.stringMatching(/“slow”.*`SLOW`/),
    ]);
  });

  test('leave monitors, and what virtual threads hold, unexamined', async () => {
    const { notExamined, unreachable } = (await analysed(LOCKS)).info();
    expect(unreachable.bytes).toBeGreaterThan(5 * 1_000_000);
    expect(notExamined).toContainEqual({
      subject: 'locks',
      reason: expect.stringContaining('2 threads are'),
    });
    expect(notExamined).toContainEqual({
      subject: 'unreachable',
      reason: expect.stringContaining('5 virtual'),
    });
  });
});

test('of a native core without malloc or other threads, nothing is said to be in order', async () => {
  const trace = await analysed(nativeFixture('eh-fault').request);
  expect(trace.info().notExamined.map(({ subject }) => subject)).toEqual(['heap']);
  expect(quietText(trace.info())).not.toContain('stands out');
  expect(trace.isDeadlocked(0)).toBeNull();
});

test.each([
  ['scan', 'The program crashed with SIGABRT, perhaps in `main`.'],
  ['tables', 'The program crashed with SIGABRT in `main`.'],
])('a crash frame outside one found by %s', (method, title) => {
  const frames = [
    { name: 'abort', method },
    { name: 'main', method: 'tables', location: null },
  ];
  const [finding] = findCrash({
    threads: [{ id: '1', stack: 1, crashed: true }],
    frames,
    stacks: { parent: [NO_STACK, 0], frame: [1, 0] },
    crashes: [{ signal: 'SIGABRT', meaning: '', faultAddress: null, thread: 0, frame: 1, through: null }],
  } as never);
  expect(finding.title).toBe(title);
});

test.each([
  ['transaction', true],
  ['variable', false],
] as const)('a wait for a %s that can never end gets advice about STM: %s', (kind, isAboutStm) => {
  const waits = [{ thread: 1, kind, objects: [2], owners: [], onlyOwners: false }];
  const [{ remedy }] = findDeadlocks({
    threads: [{ id: '4', label: null, stack: NO_STACK } as never],
    frames: [],
    stacks: new StackBuilder().build(),
    awaitsTask: () => false,
    crashes: [],
    waits,
    threadWaits: analyseWaits(toGraph([[1], [2], []]), Int32Array.of(1), waits, true),
  });
  expect(remedy.includes('closing the queue')).toBe(isAboutStm);
});
