import { expect, test } from 'vitest';
import { findSteadyGrowth } from '../../../../main/analysis/findings/timeline-growth.ts';
import { findPauses } from '../../../../main/analysis/findings/timeline-pauses.ts';
import { ghcFile } from '../../../fixtures/eventlog.ts';
import { opened } from '../../formats/eventlog/open.ts';
import { addCensuses, timelineOf } from './in-memory.ts';

const MB = 1e6;
const MS = 1e6;
const STEPS = Array.from({ length: 100 }, (_, step) => step);
const noise = (step: number) => Math.abs(Math.sin(step * 12.9898));

function growthOf(megabytes: (step: number) => number) {
  const censuses = STEPS.map((step): [number, number[]] => [
    step * 100 * MS,
    [Math.round(megabytes(step) * MB), 5 * MB],
  ]);
  return findSteadyGrowth(
    timelineOf((builder) => addCensuses(builder, censuses), ['Suspect', 'Level']).stored,
  );
}

test.each<[string, (step: number) => number]>([
  ['a straight line', (step) => step],
  ['a noisy one', (step) => step + 8 * noise(step)],
  ['a sawtooth whose floor rises', (step) => step + (step % 7) * 5],
  ['a leak that begins half way', (step) => 10 + Math.max(0, step - 50)],
  ['one that is freed at the end', (step) => (step < 92 ? step : 0)],
])('%s grows steadily', (_, megabytes) => {
  expect(growthOf(megabytes)).toMatchObject([
    { kind: 'leak', title: expect.stringContaining('`Suspect`'), timeline: { band: 0 } },
  ]);
});

test.each<[string, (step: number) => number]>([
  ['a level band', () => 50],
  ['noise', (step) => 50 + 30 * noise(step)],
  ['a cache that fills', (step) => Math.min(step, 30) + noise(step)],
  ['one that fills late', (step) => Math.min(step, 75)],
  ['one that fills ever more slowly', (step) => 50 * (1 - Math.exp(-step / 15))],
  ['a sawtooth', (step) => (step % 20) + step / 1000],
  ['one step up', (step) => (step < 80 ? 5 : 50) + step / 1000],
  ['a slight rise', (step) => 50 + step / 100],
  ['a hill', (step) => 50 - Math.abs(step - 50)],
])('%s does not', (_, megabytes) => expect(growthOf(megabytes)).toEqual([]));

test('a band that grows is found among hundreds that are each larger for a moment', () => {
  const brief = Array.from({ length: 300 }, (_, band) => band);
  const censuses = brief.map((step): [number, number[]] => [
    step * 100 * MS,
    [...brief.map((band) => (band === step ? 100 * MB : 0)), step * 200_000],
  ]);
  const names = [...brief.map((band) => `Phase${band}`), 'Suspect'];
  expect(
    findSteadyGrowth(timelineOf((builder) => addCensuses(builder, censuses), names).stored),
  ).toMatchObject([{ timeline: { band: 300 } }]);
});

test('without a heap profile, live bytes that double at each full collection grow steadily', () => {
  const live = (bytes: (step: number) => number) =>
    timelineOf((builder) => {
      const series = builder.addSeries('Live bytes', 'live');
      for (let step = 0; step < 8; step++) builder.addPoint(series, 2 ** step * 10 * MS, bytes(step));
    }).stored;
  expect(findSteadyGrowth(live((step) => 2 ** step * MB))).toMatchObject([
    { bytes: 127 * MB, timeline: { band: null } },
  ]);
  expect(findSteadyGrowth(live((step) => Math.min(2 ** step, 8) * MB))).toEqual([]);
});

test('the real leak is found with its line, and its healthy twin has no finding', async () => {
  const findings = (await opened(ghcFile('info-tables.eventlog'))).findings();
  expect(findings).toContainEqual(
    expect.objectContaining({
      title: '`Entry in post` grows steadily, to 5.0 MB.',
      location: expect.objectContaining({ line: 16 }),
    }),
  );
  for (const name of ['healthy.eventlog', 'healthy.hp', 'threads.eventlog'])
    expect((await opened(ghcFile(name))).findings()).toEqual([]);
});

/** A pause every 400 ms. */
function pauseFindings(
  milliseconds: (step: number) => number,
  { copied = 200 * MB, hasCensuses = false } = {},
) {
  const { stored } = timelineOf(
    (builder) => {
      for (const step of STEPS)
        builder.addPause(step * 400 * MS, (step * 400 + milliseconds(step)) * MS, 1, copied);
      if (hasCensuses)
        addCensuses(
          builder,
          STEPS.map((step) => [(step * 400 + 1) * MS, [1]]),
        );
    },
    ['a'],
  );
  return findPauses(stored);
}

test('one long pause is found where it was, and short ones are not', () => {
  expect(pauseFindings((step) => (step === 10 ? 250 : 5))).toMatchObject([
    {
      rule: 'long-pauses',
      title: expect.stringContaining('250 ms'),
      timeline: { range: { start: 4000 * MS, end: 4250 * MS } },
    },
  ]);
  expect(pauseFindings(() => 90)).toEqual([]);
});

test('a long pause that copied little is blamed on the machine', () => {
  expect(pauseFindings((step) => (step === 10 ? 250 : 5), { copied: 1000 })[0].remedy).toContain(
    'machine was busy',
  );
});

test('productivity is low when pauses take much of the time, unless the heap profile forced them', () => {
  expect(pauseFindings(() => 200)[1]).toMatchObject({
    rule: 'low-productivity',
    title: 'Garbage collection took 50% of the time.',
  });
  expect(pauseFindings(() => 200, { hasCensuses: true })).toEqual([]);
});
