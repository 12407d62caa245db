import { execFileSync } from 'node:child_process';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { WHOLE_TRACE } from '../../../../shared/notes/notes.ts';
import { ghcFixture } from '../../../fixtures/ghc.ts';
import { hprofFixture } from '../../../fixtures/hprof.ts';
import { nativeFixture } from '../../../fixtures/native.ts';
import { perfFixture } from '../../../fixtures/perf.ts';
import { scratch } from '../../../fixtures/unpacked.ts';
import { newLibrary } from '../../engine/notes/libraries.ts';
import { annotate, exported, notesOf, withSource } from '../../engine/sharing/exporting.ts';
import { ALL, analysed, SAMPLE, SAMPLE_FACTS } from '../../engine/traces.ts';

const FIXTURES = join(import.meta.dirname, '../../../fixtures');

function answersOf(trace) {
  const { hasHeap, hasTimeline, heap, states, warnings } = trace.info();
  const tree = { kind: 'retained', bottomUp: false };
  const largest = hasHeap ? trace.objects({ offset: 0, limit: 20 }).rows : [];
  const window = hasTimeline && { start: 0, end: trace.timeline().duration, width: 50 };
  return {
    heap,
    states,
    warnings: warnings.length,
    crash: trace.crash(),
    // As they are stored: the keys and requests that a finding quotes need the dump.
    findings: trace.own.data.rows('findings').map((finding) => ({
      ...finding,
      evidence: finding.evidence.map(({ text, location }) => [text, location]),
    })),
    stacks: trace
      .threads(ALL)
      .rows.map((thread) => [
        thread,
        trace.frames({ ...ALL, thread: thread.thread }),
        trace.wait(thread.thread),
      ]),
    profiles: trace
      .profiles()
      .map((profile) => [profile, trace.top({ ...ALL, profile: profile.profile, sort: 'self' })]),
    memory: hasHeap && [
      trace.census({ ...ALL, by: 'source', sort: 'bytes' }),
      trace.flame({ tree, focus: 0, minShare: 0, maxDepth: 50 }),
      trace.retainerSets(ALL),
      largest.map((row) => [row, trace.path({ object: row.object, fold: true })]),
    ],
    timeline: window && [
      trace.timeline(),
      trace.bands({ ...ALL, sort: 'peak' }),
      trace.timelineFigures(),
      trace.pauses(window),
      trace.events({ offset: 0, limit: 500 }),
    ],
  };
}

test.each([
  ['the sample', () => SAMPLE],
  ['a heap with duplicates', () => ghcFixture('faults/duplicate-strings').request],
  ['a heap with pinned slices', () => ghcFixture('faults/pinned-slices').request],
  ['a crash', () => nativeFixture('eh-fault').request],
  ['a recording', () => perfFixture('events').request],
  ['a Java heap', () => hprofFixture('shop')],
  ['an eventlog', () => ({ file: join(FIXTURES, 'ghc/attached/hi.eventlog.zst') })],
  [
    'a core with its eventlog',
    () => ({ ...ghcFixture('attached').request, eventlog: join(FIXTURES, 'ghc/attached/hi.eventlog.zst') }),
  ],
  [
    'a core with a doubtful eventlog',
    () => ({ ...ghcFixture('attached').request, eventlog: join(FIXTURES, 'eventlog/healthy.hp.zst') }),
  ],
  ['a trace of events', () => ({ file: join(FIXTURES, 'profiles/trace.json.zst') })],
  ['an ANR dump', () => ({ file: join(FIXTURES, 'android/anr.txt') })],
])('%s answers the same from its shared file alone', async (_, request) => {
  const original = await analysed(request());
  const shared = await analysed({ file: exported(original, 'stillframe', { withValues: true }) });
  const asSent = JSON.stringify(answersOf(original)).replaceAll('/home/user/demo', '…');
  expect(JSON.parse(JSON.stringify(answersOf(shared)))).toEqual(JSON.parse(asSent));
});

test('a V8 snapshot with allocation stacks has the same figures without its values', async () => {
  const { folder } = scratch();
  const program =
    'kept = [1, 2].map((n) => ({ ["Key-" + 7]: Array(5000).fill(n) })); v8.writeHeapSnapshot("heap")';
  execFileSync(process.execPath, ['--track-heap-objects', '-e', program], { cwd: folder, env: {} });
  const original = await analysed({ file: join(folder, 'heap') });
  const shared = await analysed({ file: exported(original) });
  const figuresOf = (trace) => [
    trace.info().heap,
    trace.findings(),
    trace
      .census({ ...ALL, by: 'type', sort: 'bytes' })
      .rows.map(({ count, bytes, retained }) => `${count} ${bytes} ${retained}`)
      .sort(),
    trace.objects({ offset: 0, limit: 50 }).rows.map(({ id, retained }) => [id, retained]),
    trace.profiles(),
    trace.retainerSets(ALL).total,
  ];
  expect(original.profiles()).not.toEqual([]);
  expect(figuresOf(shared)).toEqual(figuresOf(original));
});

test('only the lines around notes go, unless whole files are asked for', async () => {
  const trace = await withSource(SAMPLE);
  const [cache, far, stats] = [
    SAMPLE_FACTS.cache_leak.at,
    { file: 'src/Cache.hs', line: 1 },
    SAMPLE_FACTS.thunk_leak.at,
  ].map((at) => trace.findLines(at)[0]);
  annotate(trace, { ...WHOLE_TRACE, kind: 'line', location: cache });
  const lineAt = (lookup, { line }) => lookup.text?.split('\n')[line - 1];

  const shared = await analysed({ file: exported(trace) });
  const passedOn = await analysed({ file: exported(shared, 'stillframe', { withSource: true }) });
  for (const copy of [shared, passedOn]) {
    expect(lineAt(copy.source(cache), cache)).toContain('CachedReply 200 page');
    expect([copy.source(far).status, copy.source(stats).status]).toEqual(['missing', 'missing']);
    expect(notesOf(copy)).toEqual(notesOf(trace));
  }
  const whole = await analysed({ file: exported(trace, 'stillframe', { withSource: true }) });
  expect(whole.source(stats).text).toBe(trace.source(stats).text);
});

test.each([1, 2])('the file of format version %i opens whole', async (version) => {
  newLibrary();
  const trace = await analysed({ file: join(FIXTURES, `stillframe/version-${version}.stillframe`) });
  const { cache_leak: leak } = SAMPLE_FACTS;
  expect(trace.findTypes(leak.constructor)).toMatchObject([
    { count: leak.count, bytes: leak.count * leak.bytes_each },
  ]);
  expect(trace.findings().map(({ kind }) => kind)).toEqual(expect.arrayContaining(['deadlock', 'leak']));
  const notes = notesOf(trace);
  expect(notes.map(({ text }) => text)).toEqual([
    'On the trace',
    'On a type',
    'On a path',
    'On an object',
    'On a thread',
    'On a frame',
    'On a line',
  ]);
  const placements = trace.place(notes.map(({ anchor }) => anchor));
  expect(placements.map(({ subject, isGone }) => !isGone && subject?.kind)).toEqual([
    undefined,
    'class',
    'group',
    'object',
    'thread',
    'frame',
    undefined,
  ]);
  expect(trace.source(placements[6].location).text).toContain('CachedReply 200 page');
  expect(
    trace.object(trace.objects({ ...ALL, subject: trace.findTypes('Int')[0].subject }).rows[0].object)
      .preview,
  ).toMatch(/^-?\d+$/);
});

test.each([1, 2])('the version %i file with samples and a timeline opens whole', async (version) => {
  newLibrary();
  const trace = await analysed({ file: join(FIXTURES, `stillframe/version-${version}-eventlog.stillframe`) });
  const original = await analysed({ file: join(FIXTURES, 'secrets/eventlog.zst') });
  expect(trace.timeline().events).toBe(original.timeline().events);
  expect(trace.bands({ ...ALL, sort: 'peak' }).rows.map(({ peak }) => peak)).toEqual(
    original.bands({ ...ALL, sort: 'peak' }).rows.map(({ peak }) => peak),
  );
  expect(trace.profiles().map(({ total }) => total)).toEqual(original.profiles().map(({ total }) => total));
  expect(trace.profiles()).not.toEqual([]);
  expect(notesOf(trace)).toMatchObject([{ text: 'On a time', anchor: { range: { start: 1e7, end: 2e7 } } }]);
});
