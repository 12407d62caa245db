// From a V8 snapshot or Java dump to the stored class summary, against Chrome DevTools' engine in the same run.
import assert from 'node:assert/strict';
import { join } from 'node:path';
import { root } from '../../../bin/runtime.js';
import { hasCount } from '../commands.ts';
import { ask, asJson, bigInput, medians, runPeer, type Trial } from '../harness.ts';
import { growth, memoryRow, peerRows, REOPENING, timeRow } from '../rows.ts';
import { checkCountShown, openInWindow, retainedSizesShown } from '../window.ts';

const { DEVTOOLS } = process.env;
const PEER = join(root, '../shared/tools/devtools-heap.mjs');

/** `orders` is what each program was told to build. */
const SIZES = [
  {
    v8: { input: 'v8-1m.heapsnapshot', orders: 68_000 },
    java: { input: 'java-1m.hprof', orders: 48_000 },
  },
  {
    v8: { input: 'v8-6m.heapsnapshot', orders: 400_000 },
    java: { input: 'java-5m.hprof', orders: 250_000 },
  },
];
const grown = { v8: growth(), java: growth() };

function trialsOf({ v8, java }: (typeof SIZES)[number]): Trial[] {
  let devToolsSeconds: number | undefined;

  async function* ofV8() {
    const file = bigInput('v8', v8.input);
    let bytes: number;
    const open = () =>
      ask(
        ['heap', file, '--limit', '50'],
        (answer) => (hasCount('Order', v8.orders)(answer), (bytes = answer.bytes)),
      );
    const { first, again, peer } = await medians(async () => ({
      first: await open(),
      again: await open(),
      peer: await runPeer(
        DEVTOOLS ? [process.execPath, PEER, DEVTOOLS, file] : null,
        asJson((answer) => assert.equal(bytes, answer.bytes, 'size of the heap')),
      ),
    }));
    devToolsSeconds = peer?.seconds;
    yield* peerRows(first, 'DevTools', peer, 0.16, 0.4);
    yield* grown.v8(v8.orders, first);
    yield timeRow('Reopen', again.seconds, REOPENING);
  }

  async function* ofJava() {
    const open = () =>
      ask(
        ['heap', bigInput('hprof', java.input), '--limit', '50'],
        hasCount('BigService$Order', java.orders),
      );
    const { first, again } = await medians(async () => ({ first: await open(), again: await open() }));
    yield timeRow('Open', first.seconds, [`DevTools on ${v8.input}`, devToolsSeconds, 0.11]);
    yield memoryRow('Peak memory', first.totalBytes, ['the limit', 600e6, 1]);
    yield* grown.java(java.orders, first);
    yield timeRow('Reopen', again.seconds, REOPENING);
  }

  const inWindow = (kind: string, { input, orders }: typeof v8): Trial => ({
    input,
    async *rows() {
      const { seconds, largestBytes } = await medians(() =>
        openInWindow(bigInput(kind, input), retainedSizesShown, (page) =>
          checkCountShown(page, 'Order', orders).then(() => null),
        ),
      );
      yield timeRow('Window: open', seconds);
      yield memoryRow('Window: largest process', largestBytes);
    },
  });

  return [
    { input: v8.input, isHeadline: true, rows: ofV8 },
    inWindow('v8', v8),
    { input: java.input, isHeadline: true, rows: ofJava },
    inWindow('hprof', java),
  ];
}

export default SIZES.flatMap(trialsOf);
