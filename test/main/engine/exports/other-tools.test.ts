import { readdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { gunzipSync } from 'node:zlib';
import { parse } from 'csv-parse/sync';
import * as fc from 'fast-check';
import { Profile } from 'pprof-format';
import { expect, test } from 'vitest';
import { graphTotals } from '../../../../shared/text/memory.ts';
import { exportTrace } from '../../../../main/engine/exports/export.ts';
import { writeProfile } from '../../../fixtures/profiles.ts';
import { scratch } from '../../../fixtures/unpacked.ts';
import { exported } from '../sharing/exporting.ts';
import { analysed, SAMPLE } from '../traces.ts';

type Stacks = [stack: string[], weight: number][];

const READERS: Record<string, (file: string) => Stacks> = {
  folded: (file) =>
    Array.from(readFileSync(file, 'utf8').matchAll(/^(.*) (\d+)$/gm), ([, stack, weight]) => [
      stack.split(';'),
      Number(weight),
    ]),
  speedscope(file) {
    const { profiles, shared } = JSON.parse(readFileSync(file, 'utf8'));
    return profiles.flatMap(({ samples, weights }) =>
      samples.map((stack, at) => [stack.map((frame) => shared.frames[frame].name), weights[at]]),
    );
  },
  pprof(file) {
    const {
      sample,
      location,
      function: functions,
      stringTable,
    } = Profile.decode(gunzipSync(readFileSync(file)));
    const byId = (rows, wanted) => rows.find(({ id }) => id === wanted);
    const nameOf = (id) => stringTable.strings[byId(functions, byId(location, id).line[0].functionId).name];
    return sample.map(({ locationId, value }) => [locationId.map(nameOf).reverse(), Number(value[0])]);
  },
};

function summed(stacks: Stacks) {
  const sums = {};
  for (const [stack, weight] of stacks) sums[stack.join('›')] = (sums[stack.join('›')] ?? 0) + weight;
  return sums;
}

test('a profile’s stacks and weights read back from each format', async () => {
  const { folder } = scratch();
  const sample = fc.record({
    stack: fc.array(fc.constantFrom('main', 'a b', 'é<&>"', 'f 1'), { minLength: 1, maxLength: 5 }),
    weight: fc.integer({ min: 1, max: 2 ** 33 }),
  });
  const property = fc.asyncProperty(
    fc.array(fc.array(sample, { minLength: 1, maxLength: 12 }), { minLength: 1, maxLength: 3 }),
    async (threads) => {
      const trace = await analysed({ file: writeProfile(join(folder, crypto.randomUUID()), threads) });
      const expected = summed(threads.flat().map(({ stack, weight }) => [stack, weight]));
      for (const [format, read] of Object.entries(READERS))
        expect(summed(read(exported(trace, format))), format).toEqual(expected);
      trace.close();
    },
  );
  await fc.assert(property, { seed: 8, numRuns: 15 });
});

test.each(Object.keys(READERS))('retained memory adds up to the heap in %s', async (format) => {
  const trace = await analysed(SAMPLE);
  const total = READERS[format](exported(trace, format)).reduce((sum, [, weight]) => sum + weight, 0);
  expect(total).toBe(graphTotals(trace.info()).bytes);
});

test('a name cannot end a frame, a line or an element', async () => {
  const name = 'a;b\nc 9\u0001</text><script>';
  const trace = await analysed({
    file: writeProfile(join(scratch().folder, 'odd'), [[{ stack: [name], weight: 5 }]]),
  });
  expect(READERS.folded(exported(trace, 'folded'))).toEqual([[['a:b c 9 </text><script>'], 5]]);
  const svg = readFileSync(exported(trace, 'svg'), 'utf8');
  expect(['<script', '\u0001'].filter((raw) => svg.includes(raw))).toEqual([]);
});

test('CSV keeps texts and figures, and no cell starts a formula', async () => {
  const rows = ['=1+1', '+x', '-x', '@x', '\t=x', ' =x', '\n\u00a0+x', 'a,"b"\nc', 'a;=b'].map((name) => ({
    name,
    change: -5,
  }));
  const file = exported(await analysed(SAMPLE), 'csv', { table: { rows } });
  expect(parse(readFileSync(file), { bom: true, delimiter: [',', ';'] })).toEqual([
    ['name', 'change'],
    ...["'=1+1", "'+x", "'-x", "'@x", "'\t=x", "' =x", "'\n\u00a0+x", 'a,"b"\nc', 'a;=b'].map((name) => [
      name,
      '-5',
    ]),
  ]);
});

test('an export that fails leaves what was there, and never replaces its input', async () => {
  const { folder, write } = scratch();
  const input = write('stacks.folded', 'a;b 1\na;c 2\n');
  const trace = await analysed({ file: input });
  const exportTo = (output, order) => () => exportTrace(trace.own, order, output, () => {});
  const old = write('old.csv', 'old');
  expect(exportTo(old, { format: 'csv', table: { sql: "SELECT json('{') FROM frames" } })).toThrow(
    /malformed JSON/,
  );
  expect(exportTo(input, { format: 'folded' })).toThrow(/would replace it/);
  expect(exportTo(join(folder, 'none/a.svg'), { format: 'svg' })).toThrow(/folder does not exist/);
  expect([readFileSync(old, 'utf8'), readdirSync(folder)]).toEqual(['old', ['old.csv', 'stacks.folded']]);
});
