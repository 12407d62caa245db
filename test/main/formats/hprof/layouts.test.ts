// Real dumps under each way of laying objects out, against what their JVMs said.
import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { describe, expect, test } from 'vitest';
import { ALL, analysed } from '../../engine/traces.ts';
import { censusOf, warningsOf } from '../heaps.ts';

const FOLDER = join(import.meta.dirname, '../../../fixtures/hprof/layouts');
const ARRAYS = { '[F': 'float[]', '[LLayouts$Box;': 'Layouts$Box[]' };

const rowsOf = (file: string) =>
  readFileSync(join(FOLDER, file), 'utf8')
    .trim()
    .split('\n')
    .map((line) => line.split(' '));

describe.each([
  ['large-heap', ['64-bit']],
  ['aligned', ['64-bit with compressed references', '16-byte alignment']],
  ['zgc', ['64-bit']],
  ['compact', ['64-bit with compressed references', 'compact headers']],
  ['full-headers', ['64-bit with compressed references']],
])('%s', (name, facts) => {
  const open = () => analysed({ file: join(FOLDER, `${name}.hprof.zst`) });

  test('has the sizes of the JVM’s histogram, stack chunks included', async () => {
    const trace = await open();
    const census = censusOf(trace);
    const histogram = rowsOf(`${name}.histogram`);
    expect(histogram).toHaveLength(13);
    for (const [type, count, bytes] of histogram)
      expect(census[ARRAYS[type] ?? type].slice(0, 2), type).toEqual([Number(count), Number(bytes)]);
    expect(trace.info().facts).toEqual(['Java heap dump', ...facts]);
  });

  test('has the states that its virtual threads gave', async () => {
    const threads = (await open()).threads(ALL).rows.map(({ label, state }) => [label, state]);
    const expected = rowsOf(`${name}.states`);
    expect(expected).toHaveLength(7);
    expect(threads.filter(([label]) => expected.some(([own]) => own === label)).sort()).toEqual(
      expected.sort(),
    );
  });
});

test.each([
  ['aligned', 'not-recorded', /no stacks for 7 virtual threads/],
  ['compact', 'complete', /^$/],
])('the stack of a virtual thread in %s is %s', async (name, end, warning) => {
  const trace = await analysed({ file: join(FOLDER, `${name}.hprof.zst`) });
  expect(trace.threads(ALL).rows.find(({ label }) => label === 'parked').end).toBe(end);
  expect(warningsOf(trace)).toMatch(warning);
});
