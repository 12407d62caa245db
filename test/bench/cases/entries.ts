// Pages of a large Map. The core needs `ghc` and `gcore`, once.
import assert from 'node:assert/strict';
import { existsSync } from 'node:fs';
import { join } from 'node:path';
import type { EntryOrder } from '../../../shared/contract.ts';
import { formatCount } from '../../../shared/text/format.ts';
import { withTrace } from '../engine.ts';
import { cached, INPUTS, medians, type Trial } from '../harness.ts';
import { shapeCore } from '../haskell.ts';
import { timeRow } from '../rows.ts';

const ENTRIES = 5_000_000;

/** Each in a trace that has nothing cached, so opening the original dump is in the time. */
async function pageSeconds(file: string, order: EntryOrder, offset: number) {
  const object = await withTrace({ file }, (trace) => {
    const [{ subject }] = trace.findTypes('Map.Bin');
    return trace.objects({ subject, offset: 0, limit: 1 }).rows[0].object;
  });
  return withTrace({ file }, (trace) => {
    const startedMs = performance.now();
    const { total, rows } = trace.entries({ object, order, offset, limit: 100 });
    const seconds = (performance.now() - startedMs) / 1000;
    // Each key is its own place in the Map.
    assert.deepEqual([total, rows[7].key?.text], [ENTRIES, String(rows[7].index)]);
    return seconds;
  });
}

const trial: Trial = {
  input: `GHC: a Map of ${formatCount(ENTRIES)} entries`,
  async *rows() {
    const file = join(INPUTS, `shape-map-${ENTRIES}`);
    if (!existsSync(file)) await shapeCore('map')(file, ENTRIES);
    const { first, last, largest } = await medians(async () => ({
      first: await pageSeconds(cached(file), 'own', 0),
      last: await pageSeconds(file, 'own', ENTRIES - 100),
      largest: await pageSeconds(file, 'retained', 0),
    }));
    yield timeRow('First page', first, ['the limit', 0.3, 1]);
    yield timeRow('Last page', last);
    yield timeRow('First page, largest first', largest);
  },
};

export default [trial];
