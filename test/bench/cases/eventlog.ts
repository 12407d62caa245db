// From an eventlog of ten million events to its stored timeline, against ghc-events reading and sorting it.
// Making the log and that peer needs `ghc` with the ghc-events library, once.
import assert from 'node:assert/strict';
import { execFileSync } from 'node:child_process';
import { existsSync, renameSync } from 'node:fs';
import { join } from 'node:path';
import type { Page } from 'playwright-core';
import { root } from '../../../bin/runtime.js';
import type { TraceQueries } from '../../../shared/contract.ts';
import { withTrace } from '../engine.ts';
import { ask, asJson, INPUTS, medians, runPeer, secondsOf, type Trial } from '../harness.ts';
import { built } from '../haskell.ts';
import { CLICK, costRow, FRAME, peerRows, REOPENING, timeRow } from '../rows.ts';
import { appears, frameSeconds, openInWindow, viewButton } from '../window.ts';

const input = 'chatter.eventlog';
/** The program writes a message for each. */
const REQUESTS = 1_500_000;
const PAGE = { offset: 0, limit: 100 };

function madeLog() {
  const file = join(INPUTS, input);
  if (existsSync(file)) return file;
  const program = built(
    'chatter',
    join(root, '../shared/captures/eventlog/big/Chatter.hs'),
    '-threaded',
    '-rtsopts',
  );
  execFileSync(program, ['+RTS', '-l', `-ol${file}.partial`], { env: {} });
  renameSync(`${file}.partial`, file);
  return file;
}

function peerCommand(file: string) {
  try {
    return [built('ghc-events-sort', join(import.meta.dirname, '../ghc-events-sort.hs')), file];
  } catch {
    return null;
  }
}

const middle = (trace: TraceQueries, share: number) => {
  const { duration } = trace.timeline();
  return { start: (duration * (1 - share)) / 2, end: (duration * (1 + share)) / 2, width: 2000 };
};

const QUERIES: Record<string, (trace: TraceQueries) => void> = {
  'A track, whole': (trace) =>
    assert.ok(trace.trackActivity({ ...middle(trace, 1), track: 0 }).shares.running[1000] > 0),
  'A track, a twentieth': (trace) =>
    assert.ok(trace.trackActivity({ ...middle(trace, 0.05), track: 0 }).shares.running.some(Boolean)),
  'Figures of a range': (trace) => assert.ok(trace.timelineFigures(middle(trace, 0.5)).pauses.count > 0),
  'A page of events': (trace) => assert.equal(trace.events({ ...PAGE, offset: 9e6 }).rows[0].event, 9e6),
  'Search for one message': (trace) =>
    assert.equal(trace.events({ ...PAGE, text: 'request 777777' }).total, 1),
  'Search that matches every message': (trace) =>
    assert.ok(trace.events({ ...PAGE, text: 'request' }).total >= REQUESTS),
  'Search for a kind': (trace) => assert.ok(trace.events({ ...PAGE, text: 'MVar' }).total >= REQUESTS),
  'Search for a thread': (trace) => assert.ok(trace.events({ ...PAGE, text: 'thread 5' }).total >= REQUESTS),
};

async function querySeconds(file: string) {
  const seconds: Record<string, number> = {};
  for (const [name, query] of Object.entries(QUERIES))
    seconds[name] = await withTrace({ file }, (trace) => secondsOf(() => query(trace)));
  return seconds;
}

async function* inTerminal() {
  const file = madeLog();
  let events: number;
  const open = () => ask(['timeline', file], (answer) => assert.ok((events = answer.events) > REQUESTS));
  const { first, again, peer } = await medians(async () => ({
    first: await open(),
    again: await open(),
    peer: await runPeer(
      peerCommand(file),
      asJson((count) => assert.equal(events, count)),
    ),
  }));
  yield* peerRows(first, 'ghc-events', peer, 1 / 5, 1 / 4);
  yield timeRow('Reopen', again.seconds, REOPENING);
}

async function* asked() {
  const file = madeLog();
  const { queries, sql } = await medians(async () => ({
    queries: await querySeconds(file),
    sql: await ask(['sql', file, "SELECT count(*) FROM events WHERE text = 'request 777777'"], ({ rows }) =>
      assert.deepEqual(rows, [[1]]),
    ),
  }));
  for (const [name, seconds] of Object.entries(queries)) yield timeRow(name, seconds, CLICK);
  yield costRow('`sql`, every event', sql);
}

const chart = (page: Page) => page.getByRole('region', { name: 'Chart' });

async function chartShown(page: Page) {
  await appears(viewButton(page, 'Timeline'));
  await viewButton(page, 'Timeline').click();
  await appears(chart(page).locator('[aria-busy=false] canvas'));
}

async function* inWindow() {
  const { seconds, found } = await medians(() =>
    openInWindow(madeLog(), chartShown, (page) => frameSeconds(chart(page))),
  );
  yield timeRow('Window: open', seconds);
  yield timeRow('Window: a frame of panning and zooming', found!, FRAME);
}

export default [
  { input, isHeadline: true, rows: inTerminal },
  { input, rows: asked },
  { input, isHeadline: true, rows: inWindow },
] satisfies Trial[];
