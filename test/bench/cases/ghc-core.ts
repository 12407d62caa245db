// From a GHC core to stored retained sizes, against GHC's own major collection of the same heap.
import assert from 'node:assert/strict';
import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { createInterface } from 'node:readline';
import type { Page } from 'playwright-core';
import { formatBytes, formatCount } from '../../../shared/format.ts';
import { rowsOf } from '../../e2e/window.ts';
import { bigInputs, formatSeconds, medians, stillframe, type Row } from '../harness.ts';
import { openInWindow, retainedSizesShown } from '../window.ts';

const MARKERS = ['Customer', 'Metric'] as const;
const TARGETS = { open: 10, memory: 3, reopen: 1 / 20 };

/** What the dumped program printed about its own heap. */
type Truth = Record<'live_bytes' | 'gc_ns' | (typeof MARKERS)[number], number>;

async function majorCollectionSeconds(folder: string, millions: number) {
  const program = spawn(join(folder, 'big'), [String(millions), '+RTS', '-T'], { env: {} });
  const [line] = await once(createInterface(program.stdout), 'line');
  program.kill('SIGKILL');
  await once(program, 'exit');
  return (JSON.parse(line) as Truth).gc_ns / 1e9;
}

async function openInTerminal(core: string, truth: Truth) {
  const result = await stillframe('heap', core);
  for (const marker of MARKERS) {
    const row = result.answer.rows.find(({ name }) => name === `main:Main.${marker}`);
    assert.equal(row?.count, truth[marker], `count of ${marker}`);
    assert.ok(row.retained >= row.bytes, `retained size of ${marker}`);
  }
  return result;
}

async function checkCountsShown(page: Page, truth: Truth) {
  await page.getByRole('radio', { name: 'Types' }).click();
  for (const marker of MARKERS) {
    const row = rowsOf(page, 'Types').filter({ hasText: new RegExp(`^\\s*${marker}\\b`) });
    assert.match(await row.innerText(), new RegExp(`\\s${formatCount(truth[marker])}\\s`));
  }
}

async function measure(folder: string, millions: number, targets: Partial<typeof TARGETS>): Promise<Row[]> {
  const input = `ghc-${millions}.core`;
  const core = join(folder, input);
  const truth: Truth = JSON.parse(readFileSync(join(folder, `ghc-${millions}.json`), 'utf8'));
  const openTwice = async (
    open: () => Promise<{ seconds: number; largestBytes: number; totalBytes: number }>,
  ) => {
    const { seconds, largestBytes, totalBytes } = await open();
    return { seconds, largestBytes, totalBytes, reopenSeconds: (await open()).seconds };
  };

  const terminal = await medians(`${input} in the terminal`, async () => ({
    gcSeconds: await majorCollectionSeconds(folder, millions),
    ...(await openTwice(() => openInTerminal(core, truth))),
  }));
  const window = await medians(`${input} in the window`, () =>
    openTwice(() => openInWindow(core, retainedSizesShown, (page) => checkCountsShown(page, truth))),
  );

  const open = (seconds: number) => ({
    result: formatSeconds(seconds),
    ratio: seconds / terminal.gcSeconds,
    of: 'GC',
  });
  const memory = (bytes: number) => ({
    result: formatBytes(bytes),
    ratio: bytes / truth.live_bytes,
    of: 'live',
  });
  const reopen = ({ seconds, reopenSeconds }: typeof window) => ({
    result: formatSeconds(reopenSeconds),
    ratio: reopenSeconds / seconds,
    of: 'open',
    target: targets.reopen,
  });
  return [
    { measure: 'GHC’s major collection (GC)', result: formatSeconds(terminal.gcSeconds) },
    { measure: 'Live bytes', result: formatBytes(truth.live_bytes) },
    { measure: 'Open', ...open(terminal.seconds), target: targets.open },
    { measure: 'Peak memory', ...memory(terminal.totalBytes), target: targets.memory },
    { measure: 'Reopen', ...reopen(terminal) },
    { measure: 'Window: open', ...open(window.seconds), target: targets.open },
    { measure: 'Window: peak, largest process', ...memory(window.largestBytes), target: targets.memory },
    { measure: 'Window: peaks of all processes', ...memory(window.totalBytes) },
    { measure: 'Window: reopen', ...reopen(window) },
  ].map((row) => ({ input, ...row }));
}

export default async function ghcCore(): Promise<Row[]> {
  const folder = bigInputs('ghc');
  // Start-up dominates the small core, so the targets are for the large one.
  return [...(await measure(folder, 2, {})), ...(await measure(folder, 20, TARGETS))];
}
