import { mkdtempSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { afterAll, expect, test } from 'vitest';
import { formatOf } from '../../main/formats/formats.ts';
import { BufferSource } from '../../main/io/byte-sources.ts';
import { InputError } from '../../shared/input/problems.ts';
import { casesOf, Fuzzer } from './fuzz.ts';
import { TARGETS } from './targets.ts';

const RUNS = 6;
const folder = mkdtempSync(join(tmpdir(), 'stillframe-fuzz-'));
const fuzzer = new Fuzzer(folder);
afterAll(async () => {
  await fuzzer.stop();
  rmSync(folder, { recursive: true });
});

test.each(Object.keys(TARGETS))('damage to %s gives a result or one clear error', async (target) => {
  for (const order of casesOf(target, 0, RUNS))
    expect(await fuzzer.run(order), `${target}:${order.number}`).toBeTypeOf('string');
});

test.each(['prof', 'hp', 'perf-script', 'anr', 'art-trace', 'hprof', 'stillframe-eventlog'])(
  'no start of %s passes for another format',
  (target) => {
    const { input } = TARGETS[target].files();
    const formatAt = (length: number) => {
      try {
        return formatOf(new BufferSource(input.subarray(0, length))).id;
      } catch (error) {
        if (error instanceof InputError) return [];
        throw error;
      }
    };
    const found = Array.from({ length: 600 }, (_, length) => formatAt(length)).flat();
    expect(new Set(found)).toEqual(new Set([formatAt(input.length)]));
  },
);
