// From a ghc-debug snapshot to stored retained sizes, against ghc-debug's census alone.
import assert from 'node:assert/strict';
import { collectionSeconds } from '../big-heap.ts';
import { sumOf } from '../commands.ts';
import { ask, bigInput, medians, type Trial } from '../harness.ts';
import { costRow, timeRow } from '../rows.ts';
import { openInWindow, retainedSizesShown } from '../window.ts';

const input = 'big.snapshot';
/** The census took this long on a machine where GHC collected the 20-million-closure heap in `gcSeconds`. */
const BASELINE = { censusSeconds: 8.3, gcSeconds: 0.96 };
/** By ghc-debug's count, which includes a few static closures. */
const CLOSURES = 3_501_756;

function check({ rows }) {
  assert.ok(Math.abs(sumOf(rows, 'count') / CLOSURES - 1) < 0.001, 'number of closures');
  assert.ok(rows[0].retained > 0, 'retained sizes');
}

export default [
  {
    input,
    isHeadline: true,
    async *rows() {
      const { gc, own } = await medians(async () => ({
        gc: await collectionSeconds(20),
        own: await ask(['heap', bigInput('ghc-debug', input), '--limit', '0'], check),
      }));
      const census = (BASELINE.censusSeconds * gc) / BASELINE.gcSeconds;
      yield costRow('Open', own, ['ghc-debug’s census, derived', census, 1 / 5]);
    },
  },
  {
    input,
    async *rows() {
      const { seconds } = await medians(() => openInWindow(bigInput('ghc-debug', input), retainedSizesShown));
      yield timeRow('Window: open', seconds);
    },
  },
] satisfies Trial[];
