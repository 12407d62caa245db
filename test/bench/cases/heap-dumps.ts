// From a V8 snapshot or Java dump to the stored class summary, against Chrome DevTools' engine in the same run.
// DEVTOOLS names a folder made by `npm install --prefix FOLDER chrome-devtools-mcp@1.13.0`.
import assert from 'node:assert/strict';
import { join } from 'node:path';
import type { Page } from 'playwright-core';
import { root } from '../../../bin/runtime.js';
import { formatBytes, formatCount } from '../../../shared/format.ts';
import { rowsOf } from '../../e2e/window.ts';
import { bigInputs, formatSeconds, medians, type Row, runScript, stillframe } from '../harness.ts';
import { appears, openInWindow, retainedSizesShown } from '../window.ts';

const PEER = join(root, '../shared/tools/devtools-heap.mjs');
const JAVA_MEMORY_LIMIT = 600e6;

interface Input {
  name: string;
  /** What the program was told to build. */
  orders: number;
}

/** `matShare` is the time that Eclipse MAT 1.17 took on `java`, as a share of DevTools' on `v8`. */
const SIZES = [
  {
    v8: { name: 'v8-1m.heapsnapshot', orders: 68_000 },
    java: { name: 'java-1m.hprof', orders: 48_000 },
    matShare: 3.3 / 2.1,
  },
  {
    v8: { name: 'v8-6m.heapsnapshot', orders: 400_000 },
    java: { name: 'java-5m.hprof', orders: 250_000 },
    matShare: 0.7,
  },
];

async function inTerminal(folder: string, { name, orders }: Input) {
  const result = await stillframe('heap', join(folder, name), '--limit', '50');
  const row = result.answer.rows.find((each) => /(^|\$)Order$/.test(each.name));
  assert.equal(row?.count, orders, 'count of Order');
  assert.ok(row.retained > row.bytes, 'retained size of Order');
  return result;
}

async function inWindow(folder: string, { name, orders }: Input): Promise<Row[]> {
  const check = async (page: Page) => {
    await page.getByRole('radio', { name: 'Types' }).click();
    const row = rowsOf(page, 'Types').filter({ hasText: /^\s*(BigService\.)?Order\b/ });
    assert.match(await row.first().innerText(), new RegExp(`\\s${formatCount(orders)}\\s`));
    // They are the last stage.
    await page.getByRole('radio', { name: 'Retainer sets' }).click();
    await appears(rowsOf(page, 'Retainer sets'));
  };
  const { seconds, largestBytes } = await medians(`${name} in the window`, async () => {
    const { seconds, largestBytes } = await openInWindow(join(folder, name), retainedSizesShown, check);
    return { seconds, largestBytes };
  });
  return [
    { input: name, measure: 'Window: open', result: formatSeconds(seconds) },
    { input: name, measure: 'Window: peak, largest process', result: formatBytes(largestBytes) },
  ];
}

async function compare(folder: string, { v8, java, matShare }: (typeof SIZES)[number]): Promise<Row[]> {
  const prefix = process.env.DEVTOOLS;
  const found = await medians(`${v8.name} and ${java.name}`, async () => {
    const [ofV8, ofJava] = [await inTerminal(folder, v8), await inTerminal(folder, java)];
    const peer = prefix ? await runScript(PEER, prefix, join(folder, v8.name)) : null;
    if (peer) assert.equal(ofV8.answer.bytes, peer.answer.bytes, 'size of the heap');
    return {
      v8Seconds: ofV8.seconds,
      v8Bytes: ofV8.totalBytes,
      javaSeconds: ofJava.seconds,
      javaBytes: ofJava.totalBytes,
      peerSeconds: peer?.seconds ?? 0,
      peerBytes: peer?.totalBytes ?? 0,
    };
  });
  const { v8Seconds, v8Bytes, javaSeconds, javaBytes, peerSeconds, peerBytes } = found;
  const against = (of: string, ratio: number, target: number) => (prefix ? { ratio, of, target } : {});
  const peer = prefix ? `${formatSeconds(peerSeconds)}, ${formatBytes(peerBytes)}` : 'not run: set DEVTOOLS';
  const THIRD = 0.333;
  return [
    { input: v8.name, measure: 'Chrome DevTools', result: peer },
    {
      input: v8.name,
      measure: 'Open',
      result: formatSeconds(v8Seconds),
      ...against('DevTools', v8Seconds / peerSeconds, THIRD),
    },
    {
      input: v8.name,
      measure: 'Peak memory',
      result: formatBytes(v8Bytes),
      ...against('DevTools', v8Bytes / peerBytes, 0.5),
    },
    {
      input: java.name,
      measure: 'Open',
      result: formatSeconds(javaSeconds),
      ...against('MAT (derived)', javaSeconds / (peerSeconds * matShare), THIRD),
    },
    {
      input: java.name,
      measure: 'Peak memory',
      result: formatBytes(javaBytes),
      ratio: javaBytes / JAVA_MEMORY_LIMIT,
      of: '600 MB',
      target: 1,
    },
  ];
}

export default async function heapDumps(): Promise<Row[]> {
  bigInputs('v8');
  const folder = bigInputs('hprof');
  const rows: Row[] = [];
  for (const size of SIZES) rows.push(...(await compare(folder, size)));
  const { v8, java } = SIZES[1];
  return [...rows, ...(await inWindow(folder, v8)), ...(await inWindow(folder, java))];
}
