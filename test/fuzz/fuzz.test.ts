import { mkdtempSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { afterAll, expect, test } from 'vitest';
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
