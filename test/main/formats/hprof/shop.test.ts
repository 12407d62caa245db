// A real dump, against what the JVM said of the same heap and what the program built.
import { beforeAll, expect, test } from 'vitest';
import { ingest } from '../../../../main/engine/ingest.ts';
import { hprofFixture, jcmdLines } from '../../../fixtures/hprof.ts';
import { unpacked } from '../../../fixtures/unpacked.ts';
import { ALL, analysed } from '../../engine/traces.ts';
import { analysedBytes, censusOf, onlyObject, pathTo, warningsOf } from '../heaps.ts';

let trace;
beforeAll(async () => {
  trace = await analysed(hprofFixture('shop'));
  return () => trace.close();
});

const printer = () => trace.threads(ALL).rows.find(({ label }) => label === 'printer');

test('counts and sizes are those of the JVM’s histogram', () => {
  const census = censusOf(trace);
  expect(jcmdLines('histogram')).toHaveLength(10);
  for (const [, count, bytes, name] of jcmdLines('histogram').map((line) => line.split(/\s+/)))
    expect(census[name.replace('/', '+')].slice(0, 2), name).toEqual([Number(count), Number(bytes)]);
});

test('a thread’s stack is the JVM’s own', () => {
  const expected = jcmdLines('printer').map((line) => [
    /^at ([^(]*)/.exec(line)[1].replace('/', '+'),
    /(\w+\.java:\d+)\)/.exec(line)?.[1],
  ]);
  const frames = trace.frames({ ...ALL, thread: printer().thread }).rows;
  expect(
    frames.map(({ fullName, location }) => [
      fullName,
      location ? `${location.file.split('/').at(-1)}:${location.line}` : undefined,
    ]),
  ).toEqual(expected);
  expect(printer()).toMatchObject({ state: 'TIMED_WAITING', stateText: 'sleeping' });
});

test('a note on a frame is found on that frame again', () => {
  const { rows } = trace.frames({ ...ALL, thread: printer().thread });
  const subjects = rows.map(({ frame }) => ({ kind: 'frame', frame }));
  const anchors = subjects.map((subject) => trace.anchorOf(subject));
  // An address would outrank the line, and Java frames have none.
  expect(anchors.map(({ id }) => id)).toEqual(rows.map(({ frame }) => `#${frame}`));
  const placements = trace.place(anchors);
  expect(placements.map(({ location }) => location)).toEqual(rows.map(({ location }) => location));
});

test('a local belongs to its thread, and its path passes the call', () => {
  const report = onlyObject(trace, 'Shop.Report');
  expect(report.retained).toBe(16 + 16 + 80_000);
  expect(trace.findObject(report.dominator)).toBe(trace.thread(printer().thread).object);
  expect(pathTo(trace, 'Shop.Report').map(({ name }) => name)).toEqual([
    'Thread “printer”',
    'frame Shop.print',
    'Shop.Report',
  ]);
  expect(trace.locals(printer().thread).rows).toContainEqual(
    expect.objectContaining({ object: report, frame: expect.objectContaining({ name: 'frame Shop.print' }) }),
  );
});

test('a path takes a weak reference only when asked, or when there is no other', () => {
  expect(
    pathTo(trace, 'Shop.Logo')
      .map(({ edge }) => edge)
      .slice(-4),
  ).toEqual(['THEME', 'parts', '[0]', '[0]']);
  expect(pathTo(trace, 'Shop.Logo', true).slice(-2)).toMatchObject([
    { edge: 'LAST_LOGO' },
    { edge: 'referent', weak: true },
  ]);
  expect(pathTo(trace, 'Shop.Thumbnail').at(-1)).toMatchObject({ edge: 'referent', weak: true });
});

test('fields of every type show their values', () => {
  const { rows } = trace.fields({ ...ALL, object: onlyObject(trace, 'Shop.Values').object });
  expect(Object.fromEntries(rows.map(({ label, preview }) => [label, preview]))).toMatchObject({
    flag: 'true',
    tiny: '-1',
    letter: "'é'",
    small: '-2',
    whole: '3',
    large: String(2n ** 62n + 1n),
    single: '0.1',
    precise: '2.5',
    latin: '"café"',
    wide: '"漢字 😀"',
    nothing: 'null',
    boxed: '1234',
    tier: 'GOLD',
    list: '3 elements',
    numbers: '[1, 2, 3]',
  });
});

test('findings name the fields that hold the most', () => {
  expect(trace.findings().map(({ title, text }) => `${title} ${text}`)).toEqual([
    expect.stringMatching(/`sessions` of `Shop.Registry`.* 4,000 `Shop.Session`/),
    expect.stringMatching(/`PRICES` of class `Shop`.* 3,000 `Shop.Price`/),
  ]);
});

test('two dumps are compared by class, never by address', async () => {
  trace.setBaseline(await ingest(hprofFixture('shop-before')));
  expect(trace.baseline().canMatchIds).toBe(false);
  const { rows } = trace.growth({ ...ALL, by: 'type' });
  expect(rows.find(({ name }) => name === 'Shop.Session')).toMatchObject({
    countBefore: 2000,
    countAfter: 4000,
  });
  expect(trace.growth({ ...ALL, by: 'holder' }).rows[0].name).toContain('Shop.Registry');
});

test('a dump cut short by a full disk keeps its threads and the objects before the cut', async () => {
  const whole = unpacked('hprof/shop.hprof');
  // HotSpot writes the roots last.
  const cut = await analysedBytes(whole.subarray(0, whole.length - 100_000));
  expect(warningsOf(cut)).toMatch(/cut short.* ends at byte [\d,]+/);
  expect(censusOf(cut)['shop.Shop$Session'][0]).toBeGreaterThan(3000);
  expect(cut.threads(ALL).total).toBe(trace.threads(ALL).total);
});
