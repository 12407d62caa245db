// Real logs, against what ghc-events and the runtime's own reports say of the same runs.
import { readFileSync } from 'node:fs';
import { expect, test } from 'vitest';
import { ghcFile, ghcText, plainCensuses, shownEvents } from '../../../fixtures/eventlog.ts';
import { ALL } from '../../engine/traces.ts';
import { bandsOf, censusesOf, opened, selfWeights, warningsOf, wholeRun } from './open.ts';

const SOURCE = readFileSync(new URL('../../../fixtures/eventlog/Ledger.hs', import.meta.url), 'utf8');
const lineOf = (text: string) => SOURCE.split('\n').findIndex((line) => line.startsWith(text)) + 1;

test.each(['threads', 'info-tables', 'cost-centres', 'json'])(
  '%s has the events that ghc-events finds',
  async (name) => {
    const trace = await opened(ghcFile(`${name}.eventlog`));
    const { tracks } = trace.timeline();
    const own = trace
      .events(ALL)
      .rows.map(({ time, track }) => `${time} ${track === null ? '' : tracks[track].name}`);
    const shown = shownEvents(name).map(
      ({ time, capability }) => `${time} ${capability === null ? '' : `Capability ${capability}`}`,
    );
    expect(own.toSorted()).toEqual(shown.toSorted());
    expect(own.map(parseFloat)).toEqual(shown.map(parseFloat));
  },
);

test('texts, threads and reasons to stop are those that ghc-events prints', async () => {
  const trace = await opened(ghcFile('threads.eventlog'));
  const own = (text: string) => trace.events({ ...ALL, text }).rows;
  const shown = (pattern: RegExp) =>
    shownEvents('threads').flatMap(({ text }) => pattern.exec(text)?.[1] ?? []);
  expect(own('überweisung').map(({ text }) => text)).toEqual(shown(/^(Überweisung.*)/));
  expect(own('blocked on an mvar').map(({ thread }) => thread.id)).toEqual(
    shown(/stopping thread (\d+) \(blocked on an MVar/),
  );
  expect(own('thread labelled').map(({ thread }) => `${thread.id} has label "${thread.label}"`)).toEqual(
    shown(/thread (\d+ has label.*)/),
  );
  expect(trace.markers(wholeRun(trace)).map(({ text }) => text)).toEqual(['opening', 'closing']);
  expect(own('arguments')[0].text).toBe(
    './ledger short +RTS -l -N2 -A512k -tledger.stats --machine-readable',
  );
  expect(trace.info().facts).toEqual(['GHC eventlog', 'GHC 9.10.3', 'threaded']);
  expect(warningsOf(trace)).toEqual([]);
});

test('pauses, allocation and live bytes are those of the runtime’s report', async () => {
  const trace = await opened(ghcFile('threads.eventlog'));
  const report = Object.fromEntries(
    [...ghcText('threads.stats').matchAll(/"(\w+)", "([\d.]+)"/g)].map(([, name, value]) => [
      name,
      Number(value),
    ]),
  );
  const { pauses, generations, allocated } = trace.timelineFigures();
  expect(pauses.count).toBe(report.num_GCs);
  expect(generations).toHaveLength(2);
  for (const { generation, count, total, longest } of generations) {
    expect(count).toBe(report[`gen_${generation}_collections`]);
    expect(total / 1e9).toBeCloseTo(report[`gen_${generation}_wall_seconds`], 5);
    expect(longest / 1e9).toBeCloseTo(report[`gen_${generation}_max_pause_seconds`], 5);
  }
  expect(allocated).toBe(report.allocated_bytes);
  expect(trace.timeline().series.find(({ role }) => role === 'live').peak).toBe(report.max_live_bytes);
});

test('each capability runs from where a thread starts to where it stops', async () => {
  const trace = await opened(ghcFile('threads.eventlog'));
  const expected = [0, 0];
  for (const { time, capability, text } of shownEvents('threads')) {
    if (text.startsWith('running thread')) expected[capability] -= time;
    if (text.startsWith('stopping thread')) expected[capability] += time;
  }
  expect(trace.timelineFigures().tracks.map(({ running }) => running)).toEqual(expected);
  const labels = [0, 1].flatMap((track) =>
    trace.trackActivity({ ...wholeRun(trace), track }).spans.map(({ label }) => label),
  );
  expect(labels).toEqual(expect.arrayContaining(['clerk-0', 'clerk-1', 'Collecting garbage']));
});

test.each(['info-tables', 'healthy', 'retainers', 'biography'])(
  '%s has the bands of its .hp',
  async (name) => {
    expect(censusesOf(await opened(ghcFile(`${name}.eventlog`)))).toEqual(plainCensuses(name));
  },
);

test('bands by cost centre have whole names and lines, where the .hp cuts them short', async () => {
  const trace = await opened(ghcFile('cost-centres.eventlog'));
  const sizes = (censuses) => censuses.map((bands) => Object.values<number>(bands).sort((a, b) => a - b));
  expect(sizes(censusesOf(trace))).toEqual(sizes(plainCensuses('cost-centres')));
  expect(bandsOf(trace)[0]).toMatchObject({
    name: 'post/main',
    fullName: 'Main.post/Main.main',
    location: { file: 'Ledger.hs', line: lineOf('post kept') },
  });
});

test('biographies are placed where they were taken, not where they were written', async () => {
  const trace = await opened(ghcFile('biography.eventlog'));
  const [closing] = trace.events({ ...ALL, text: 'closing' }).rows;
  expect(trace.heapPoints(wholeRun(trace)).time[0]).toBeLessThan(closing.time / 2);
});

test('bands by info table get names and lines from IPE entries, and the rest from the executable', async () => {
  const file = ghcFile('info-tables.eventlog', 'info-tables.symbols');
  const bare = await opened(file);
  expect(bandsOf(bare)[1]).toMatchObject({ name: 'Entry in post', location: { line: lineOf('post kept') } });
  expect(bandsOf(bare)[0].name).toMatch(/^0x/);
  expect(warningsOf(bare)).toEqual([expect.stringContaining('only an address')]);
  const named = await opened(file, file.replace('.eventlog', '.symbols'));
  expect(
    bandsOf(named)
      .slice(0, 4)
      .map(({ name }) => name),
  ).toEqual(['Map.Bin', 'Entry in post', 'Int in main', 'stack (STACK)']);
  expect(warningsOf(named)).toEqual([]);
});

test('time samples are those that ghc-events prints, at their times on the timeline', async () => {
  const trace = await opened(ghcFile('json.eventlog'));
  const shown = shownEvents('json');
  const names = Object.fromEntries(
    shown.flatMap(({ text }) => {
      const [, id, label, module] = /^cost centre (\d+) (\S+) in (\S+)/.exec(text) ?? [];
      return id ? [[id, label === module ? label : `${module}.${label}`]] : [];
    }),
  );
  const samples = shown.filter(({ text }) => text.includes('prof sample'));
  const expected = {};
  for (const { text } of samples) {
    const name = names[/stack (\d+)/.exec(text)?.[1]] ?? 'MAIN';
    expected[name] = (expected[name] ?? 0) + 1e6;
  }
  expect(expected).toHaveProperty(['Main.größe']);
  expect(selfWeights(trace, 'time')).toEqual(expected);
  expect(trace.samples(ALL).rows.map(({ time }) => time)).toEqual(samples.map(({ time }) => time));
});
