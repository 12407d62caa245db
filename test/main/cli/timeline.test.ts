import { expect, test } from 'vitest';
import {
  block,
  census,
  ghcFile,
  logOf,
  message,
  plainCensuses,
  shownEvents,
} from '../../fixtures/eventlog.ts';
import { scratch } from '../../fixtures/unpacked.ts';
import { json, stillframe, text } from './run.ts';

test('the JSON has the count of events, every total of the heap profile, and the bands', () => {
  const answer = json('timeline', ghcFile('info-tables.eventlog'), '--limit', '2');
  expect(answer.events).toBe(shownEvents('info-tables').length);
  expect(answer.heap.map(({ bytes }) => bytes)).toEqual(
    plainCensuses('info-tables').map((bands) => Object.values(bands).reduce((a, b) => a + b)),
  );
  expect(answer.bands).toMatchObject([
    { file: null },
    { name: 'Entry in post', file: 'Ledger.hs', line: 16 },
  ]);
});

test('the chart stacks the bands of the table, within the range', () => {
  const censuses = [0, 1, 2, 3, 4].flatMap((second) =>
    census(second * 1e9, { Rising: second * 1e6, Level: 2e6 }),
  );
  const lines = text(
    'timeline',
    scratch().write('log', logOf(block(null, censuses))),
    '--from',
    '1',
    '--to',
    '3000ms',
  ).split('\n');
  const chart = lines.filter((line) => /[│┤]/.test(line)).map((line) => line.slice(16).padEnd(76));
  const column = (at: number) => chart.map((row) => row[at]).join('');
  expect([column(0), column(75)]).toEqual(['    ▓▓▓▓██', '▓▓▓▓██████']);
  expect(lines).toContainEqual(expect.stringMatching(/█ +3\.0 MB +2\.0 MB +3\.0 MB +\+2\.0 MB +Rising/));
});

test('events are searched, and their texts cannot reach the terminal raw', () => {
  const file = scratch().write('log', logOf(block(0, [message(1e9, 'GET /\x1b[2J'), message(2e9, 'PUT /')])));
  expect(text('timeline', file, '--events', '--filter', 'get').split('\n').slice(1)).toEqual([
    '  1.000000 s  Capability 0  Message  GET /\\u001b[2J',
    '',
  ]);
});

test('a file without a timeline and a range outside the run are refused, and a backward range is a wrong call', () => {
  const log = ghcFile('threads.eventlog');
  const refusals = [[ghcFile('json.prof')], [log, '--from', '5min'], [log, '--from', '2', '--to', '1']].map(
    (args) => stillframe(['timeline', ...args]),
  );
  expect(refusals.map(({ status }) => status)).toEqual([1, 1, 2]);
  expect(refusals[0].stderr).toContain('it has no timeline');
});
