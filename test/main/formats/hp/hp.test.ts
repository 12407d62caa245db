import * as fc from 'fast-check';
import { expect, test } from 'vitest';
import { ghcFile, ghcText, plainCensuses } from '../../../fixtures/eventlog.ts';
import { scratch } from '../../../fixtures/unpacked.ts';
import { bandsOf, censusesOf, opened, openedBytes, warningsOf, wholeRun } from '../eventlog/open.ts';

const HEAD = 'JOB "p"\nDATE "x"\nSAMPLE_UNIT "seconds"\nVALUE_UNIT "bytes"\n';
const sample = (time: string, body = '') => `BEGIN_SAMPLE ${time}\n${body}END_SAMPLE ${time}\n`;

test.each([
  ['info-tables', 'info table'],
  ['healthy', 'closure type'],
  ['cost-centres', 'cost centre'],
  ['retainers', 'retainer set'],
  ['biography', 'biography'],
])('%s has the bands that its lines say, by %s', async (name, breakdown) => {
  const trace = await opened(ghcFile(`${name}.hp`));
  expect(censusesOf(trace)).toEqual(plainCensuses(name));
  expect(trace.timeline().heapProfile.name).toBe(breakdown);
});

test('other line ends, blank lines and a decimal comma change nothing', async () => {
  const text = ghcText('cost-centres.hp')
    .replace(/(SAMPLE \d+)\./g, '$1,')
    .replaceAll('\n', ' \r\n\r\n');
  const [clean, saved] = [await opened(ghcFile('cost-centres.hp')), await openedBytes(`\r\n${text}`)];
  expect(bandsOf(saved)).toEqual(bandsOf(clean));
  expect(warningsOf(saved)).toEqual([]);
});

test('a file cut anywhere gives its whole censuses, and a warning', async () => {
  const text = ghcText('cost-centres.hp');
  await fc.assert(
    fc.asyncProperty(fc.integer({ min: 10, max: text.lastIndexOf('END_SAMPLE') }), async (length) => {
      const trace = await openedBytes(text.slice(0, length));
      const closed = text.slice(0, length).match(/\t\d+\nEND_SAMPLE \d/g)?.length ?? 0;
      expect(censusesOf(trace)).toEqual(plainCensuses('cost-centres').slice(0, closed));
      expect(warningsOf(trace)).toEqual([expect.stringContaining('cut short')]);
    }),
    { seed: 5, numRuns: 40 },
  );
});

test('an empty census between others counts, names may hold spaces, and equal names are summed', async () => {
  const body = 'Map k v\t5\nMap k v\t2\n';
  const trace = await openedBytes(
    HEAD +
      sample('0.00') +
      sample('0.1', body) +
      'MARK 0.15\n' +
      sample('0.2') +
      sample('0.3', body) +
      sample('0.4'),
  );
  expect(censusesOf(trace)).toEqual([{ 'Map k v': 7 }, {}, { 'Map k v': 7 }]);
  expect(trace.markers(wholeRun(trace))).toMatchObject([{ time: 150e6 }]);
});

test('a line that cannot be read is named', async () => {
  const trace = await openedBytes(HEAD + sample('0.1', 'a\t5\nb\tmany\n') + sample('0.2'));
  expect(warningsOf(trace)).toEqual([expect.stringContaining('line 7')]);
});

test('retainer sets get their full names from the .prof of the same run, and of no other', async () => {
  const fullNames = async (file: string) => bandsOf(await opened(file)).map(({ fullName }) => fullName);
  expect(await fullNames(ghcFile('retainers.hp', 'retainers.prof'))).toContain('SYSTEM, Main.main');
  const { write } = scratch();
  write('run.prof', 'SET 73 = {<Other.thing>}\n');
  expect(await fullNames(write('run.hp', ghcText('retainers.hp')))).toContain('(73)SYSTEM,main');
});

test('an executable names bands by address, unless it is another program', async () => {
  const file = ghcFile('info-tables.hp', 'info-tables.symbols');
  const exe = file.replace('.hp', '.symbols');
  expect(
    bandsOf(await opened(file, exe))
      .slice(0, 3)
      .map(({ name }) => name),
  ).toEqual(['Map.Bin', 'Entry', 'Int']);
  const moved = await opened(
    scratch().write('moved.hp', ghcText('info-tables.hp').replaceAll('0x', '0x7')),
    exe,
  );
  expect(warningsOf(moved)).toEqual([expect.stringContaining('do not fit')]);
});
