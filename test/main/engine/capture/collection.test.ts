import fs from 'node:fs';
import { join } from 'node:path';
import { describe, expect, test, vi } from 'vitest';
import { capture } from '../../../../main/engine/capture/capture.ts';
import { isInCollection } from '../../../../main/engine/capture/collection.ts';
import { ghcFixture } from '../../../fixtures/ghc.ts';
import { scratchFolder } from '../../cli/run.ts';
import { canCapture, startCat } from './running.ts';

vi.mock('../../../../main/engine/capture/collection.ts', { spy: true });

test.each([
  ['mid-gc', true],
  ['runtime/parallel-mid-gc', true],
  ['runtime/compacting-mid-gc', true],
  ['runtime/compacting', false],
  ['runtime/not-haskell', false],
])('whether %s was dumped in a collection', async (name, expected) => {
  expect(await isInCollection(ghcFixture(name).request.file)).toBe(expected);
});

describe.runIf(canCapture)('a dump that lands in a collection', () => {
  async function setUp(collections: number) {
    const scratch = scratchFolder();
    const [cat, folder] = [await startCat(join(scratch, 'cat')), join(scratch, 'out')];
    vi.mocked(isInCollection).mockImplementation(async () => collections-- > 0);
    const run = (onRetry = () => {}) =>
      capture(cat.pid, { folder, signal: new AbortController().signal, onStart() {}, onRetry });
    return { ...cat, folder, run };
  }

  test('is replaced by one that does not', async () => {
    const { run, echoes } = await setUp(1);
    const { pauses, warnings, core } = await run(() => void echoes('said after the first dump'));
    expect([pauses.length, warnings]).toEqual([2, []]);
    expect(fs.readFileSync(core).includes('said after the first dump')).toBe(true);
  });

  test('is kept after a few tries', async () => {
    const { pauses, warnings } = await (await setUp(Infinity)).run();
    expect([pauses.length, warnings]).toEqual([4, [expect.stringContaining('All 4 dumps')]]);
  });

  test('is kept if the process ends before the next', async () => {
    const { run, child, folder, pid } = await setUp(Infinity);
    const { warnings } = await run(() => void child.kill('SIGKILL'));
    expect(warnings).toEqual([expect.stringMatching(/It was kept.*it ended/)]);
    expect(fs.readdirSync(folder).filter((name) => name.startsWith('core'))).toEqual([`core.${pid}`]);
  });
});
