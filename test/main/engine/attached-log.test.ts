// Expected values are those of the runtime's own .hp files: see the fixtures' README.
import { appendFileSync, readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { zstdDecompressSync } from 'node:zlib';
import { describe, expect, test } from 'vitest';
import { runMismatch } from '../../../main/engine/attached-log.ts';
import { attachedLog, ghcFixture } from '../../fixtures/ghc.ts';
import { json, scratchFolder, stillframe, text } from '../cli/run.ts';
import { ALL, analysed, SAMPLE } from './traces.ts';

const { request, expected } = ghcFixture('attached');
const { sessions } = expected;

const messages = (trace) =>
  trace
    .info()
    .warnings.map(({ message }) => message)
    .join('\n');
const bandsOf = (trace) => trace.bands({ sort: 'growth', ...ALL }).rows;

function written(name: string, content: string | Buffer) {
  const file = join(scratchFolder(), name);
  writeFileSync(file, content);
  return file;
}

function heapProfile(job: string, bands: Record<string, number>) {
  const lines = Object.entries(bands).map(([name, bytes]) => `${name}\t${bytes}\n`);
  return written('run.hp', `JOB "${job}"\nBEGIN_SAMPLE 1.0\n${lines.join('')}END_SAMPLE 1.0\n`);
}

describe.each(['hi.eventlog', 'hi.hp', 'hT.eventlog', 'hT.hp'])('with %s', (log) => {
  test('the growing band leads to its objects, and they to their holder', async () => {
    const trace = await analysed({ ...request, eventlog: attachedLog(log) });
    const [first, second] = bandsOf(trace);
    expect([first.name, second.name]).toEqual(['Session', 'Map.Bin']);
    const [objects, nodes] = trace.bandObjects([first.band, second.band]);
    expect(objects).toMatchObject({
      count: sessions.count,
      bytes: sessions.bytes,
      location: { line: sessions.line },
    });
    expect(nodes!.bytes).toBe(log.startsWith('hi') ? expected.libraryMapBytes : expected.mapBytes);
    const path = trace.path({ object: trace.describe(objects!.subject).example!, fold: true });
    expect(path.map(({ name }) => name)).toEqual(expect.arrayContaining(['Thread “server”', 'IORef']));

    expect(trace.findings().find(({ rule }) => rule === 'steady-growth')).toMatchObject({
      subject: objects!.subject,
      timeline: { band: first.band },
    });
    if (log === 'hT.eventlog')
      expect(messages(trace)).toMatch(
        `process ${expected.pids.hT} and this snapshot of process ${expected.pids.hi}`,
      );
    else expect(messages(trace)).not.toMatch(/attached|only an address/);
  });
});

test('without a log, the snapshot has no timeline but can take one', async () => {
  expect((await analysed(request)).info()).toMatchObject({ hasTimeline: false, takesLog: true });
});

test('another program’s log is named as such, and its addresses lead nowhere', async () => {
  const trace = await analysed({ ...SAMPLE, eventlog: attachedLog('hi.eventlog') });
  expect(messages(trace)).toMatch(/another program: app, where this snapshot is of shop/);
  expect(messages(trace)).toMatch(/does not fit this snapshot/);
  const bands = bandsOf(trace);
  expect(bands[0].last).toBe(sessions.bytes);
  expect(trace.bandObjects(bands.map(({ band }) => band)).filter(Boolean)).toEqual([]);
});

test('a program of the same name is told by its addresses or its types', async () => {
  const other = ghcFixture('faults/accumulation').request;
  expect(messages(await analysed({ ...other, eventlog: attachedLog('hi.hp') }))).toMatch(/does not fit/);
  const eventlog = heapProfile('app', { 'main:Main.Invoice': 900, 'main:Main.Session': 100 });
  expect(messages(await analysed({ ...request, eventlog }))).toMatch(/90% of the attached heap profile/);
});

test('a ghc-debug snapshot takes a log', async () => {
  const file = join(
    import.meta.dirname,
    '../../fixtures/ghc-debug/blocked-threads/blocked-threads.snapshot.zst',
  );
  const trace = await analysed({ file, eventlog: heapProfile('app', { 'main:Main.Absent': 8, TSO: 1000 }) });
  const [threads, absent] = trace.bandObjects(
    ['TSO', 'main:Main.Absent'].map((id) => trace.findBand(id)!.band),
  );
  expect(threads!.count).toBe(trace.info().threadCount);
  expect(absent).toBeNull();
});

test('a log that goes on is read again, and does not cost an open trace its contents', async () => {
  const eventlog = written('app.hp', zstdDecompressSync(readFileSync(attachedLog('hT.hp'))));
  const earlier = await analysed({ ...request, eventlog });
  appendFileSync(eventlog, 'BEGIN_SAMPLE 1.0\nmain:Main.Session\t5000000\nEND_SAMPLE 1.0\n');
  const [{ subject }] = earlier.findTypes('Session');
  expect(earlier.object(earlier.describe(subject).example!).preview).toMatch(/^Session/);
  expect(bandsOf(await analysed({ ...request, eventlog }))[0].last).toBe(5_000_000);
});

test('two runs are told apart only by what both say', () => {
  const run = (program: string | null, pid: number | null) => ({ program, pid });
  expect(runMismatch(run('./link', 7), run('/bin/real', 7))).toBeNull();
  expect(runMismatch(run('./app', null), run('/srv/app (deleted)', 7))).toBeNull();
  expect(runMismatch(run('./app', 7), undefined)).toBeNull();
  expect(runMismatch(run('./app', null), run('/srv/shop', 7))?.message).toMatch(/another program/);
});

describe('in the terminal', () => {
  const pair = [request.file, '--eventlog', attachedLog('hi.eventlog')];

  test('timeline ends in the retainers of what grew most', () => {
    expect(text('timeline', ...pair)).toMatch(
      /Session grew most · 20,000 objects.*IORef.*Session +Main\.hs:18/s,
    );
    expect(json('timeline', ...pair).bands[0].objects).toMatchObject({ count: sessions.count });
  });

  test('retainers takes a band by its id, and asks which of several is meant', () => {
    const [path] = json('retainers', ...pair, '--band', sessions.band).paths;
    expect(path.at(-1)).toMatchObject({ type: 'main:Main.Session', line: sessions.line });
    expect(stillframe(['retainers', ...pair, '--band', 'Sesion']).stderr).toMatch(
      /no band is called.*Session/,
    );
  });

  test('an export carries the log, and its way to the objects', async () => {
    const file = join(scratchFolder(), 'pair.stillframe');
    text('export', ...pair, '-o', file);
    const shared = await analysed({ file });
    expect(shared.bandObjects([shared.findBand(sessions.band)!.band])).toMatchObject([
      { count: sessions.count },
    ]);
  });

  test.each([
    [request.file, '/no/such.eventlog', /such\.eventlog cannot be attached: there is no such file/],
    [request.file, request.file, /cannot be attached: it is neither an eventlog nor a \.hp file/],
    [attachedLog('hT.hp'), attachedLog('hi.hp'), /only a Haskell core dump or a ghc-debug snapshot takes/],
  ])('refuses a wrong pair (%#)', (file, log, message) => {
    const { status, stderr } = stillframe(['summary', file, '--eventlog', log]);
    expect([status, stderr]).toEqual([1, expect.stringMatching(message)]);
  });
});
