// From a GHC core to its retained sizes and findings, against GHC's own major collection of the heap; then all else on it.
import assert from 'node:assert/strict';
import { statSync } from 'node:fs';
import type { Page } from 'playwright-core';
import { rowsOf } from '../../e2e/window.ts';
import { bigCore, collectionSeconds } from '../big-heap.ts';
import { hasCount, heapCommands, runAll, shareHeap } from '../commands.ts';
import { ask, medians, type Trial } from '../harness.ts';
import { heapQuerySeconds, queryRows } from '../heap-queries.ts';
import {
  CLICK,
  costRow,
  formatSeconds,
  growth,
  memoryRow,
  REOPENING,
  timeRow,
  type Yardstick,
} from '../rows.ts';
import {
  appears,
  checkCountShown,
  openInWindow,
  radio,
  responseSeconds,
  retainedSizesShown,
  viewButton,
} from '../window.ts';

const TYPE = 'main:Main.Customer';
const [LARGE, HUGE] = [20, 100];
const grown = growth();

const findingsShown = (page: Page) =>
  appears(page.getByRole('heading', { level: 3 }).filter({ hasText: 'of the live memory' }));

async function lastStageShown(page: Page) {
  await radio(page, 'Retainer sets').click();
  await appears(rowsOf(page, 'Retainer sets'));
}

async function clickSeconds(page: Page, customers: number) {
  // Until then the analysis takes a core.
  await lastStageShown(page);
  const seconds = {
    Types: await responseSeconds(radio(page, 'Types')),
    'Allocation sites': await responseSeconds(radio(page, 'Allocation sites')),
    Threads: await responseSeconds(viewButton(page, 'Threads')),
    Overview: await responseSeconds(viewButton(page, 'Overview')),
    Memory: await responseSeconds(viewButton(page, 'Memory')),
  };
  await checkCountShown(page, 'Customer', customers);
  return seconds;
}

function trialsOf(millions: number): Trial[] {
  const input = `ghc-${millions}.core`;
  // Start-up dominates the small core, so the targets are for the large one.
  const within = (name: string, value: number, target: number): Yardstick =>
    millions === LARGE ? [name, value, target] : [name, value];

  async function* inTerminal() {
    const { file, truth } = await bigCore(millions);
    const open = () =>
      ask(['heap', file], (answer) =>
        (['Customer', 'Metric'] as const).forEach((name) =>
          hasCount(`main:Main.${name}`, truth[name])(answer),
        ),
      );
    const { gc, first, again, shared } = await medians(async () => ({
      gc: await collectionSeconds(millions),
      first: await open(),
      again: await open(),
      shared: await shareHeap([file], TYPE, truth.Customer),
    }));
    yield timeRow('Open', first.seconds, within('GHC’s collection', gc, 5));
    yield memoryRow('Peak memory', first.totalBytes, within('live bytes', truth.live_bytes, 3));
    yield* grown(millions, first);
    yield timeRow('Reopen', again.seconds, within('opening', first.seconds, 1 / 20));
    yield costRow('`export .stillframe`', shared.writing);
    yield memoryRow('Size of that', shared.fileBytes, within('the core', statSync(file).size, 0.1));
    yield costRow('Open that', shared.opening);
  }

  async function* toFindings() {
    const { file, truth } = await bigCore(millions);
    const { gc, first } = await medians(async () => ({
      gc: await collectionSeconds(millions),
      first: await ask(['summary', file], ({ findings }) => assert.ok(findings.length > 0)),
    }));
    yield timeRow('To findings', first.seconds, within('GHC’s collection', gc, 9));
    yield memoryRow('Peak memory', first.totalBytes, within('live bytes', truth.live_bytes, 3));
  }

  async function* inWindow() {
    const { file, truth } = await bigCore(millions);
    const { gc, first, again } = await medians(async () => ({
      gc: await collectionSeconds(millions),
      first: await openInWindow(file, retainedSizesShown, (page) => clickSeconds(page, truth.Customer)),
      again: await openInWindow(file, retainedSizesShown),
    }));
    yield timeRow('Window: open', first.seconds, within('GHC’s collection', gc, 5));
    yield memoryRow('Window: largest process', first.largestBytes, within('live bytes', truth.live_bytes, 3));
    yield memoryRow('Window: all processes', first.totalBytes);
    yield timeRow('Window: reopen', again.seconds, REOPENING);
    for (const [name, { answered, settled }] of Object.entries(first.found!))
      yield {
        ...timeRow(`Window: click on ${name}`, answered, CLICK),
        ...(settled > answered && {
          result: `Cancel at ${formatSeconds(answered)}, done at ${formatSeconds(settled)}`,
        }),
      };
  }

  async function* everyCommand() {
    const { file, truth } = await bigCore(millions);
    const { costs, queries } = await medians(async () => ({
      costs: await runAll(heapCommands([file], TYPE, truth.Customer)),
      queries: await heapQuerySeconds({ file }, TYPE),
    }));
    for (const [name, cost] of Object.entries(costs)) yield costRow(`\`${name}\``, cost);
    yield* queryRows(queries);
  }

  async function* inSql() {
    const { file, truth } = await bigCore(millions);
    const sql = (query: string, check: (rows: any[][]) => unknown) =>
      ask(['sql', file, query], ({ rows }) => check(rows));
    const { joined, grouped } = await medians(async () => {
      let id = '';
      // This also stores the analysis.
      await sql(`SELECT max(id) FROM objects WHERE type = '${TYPE}'`, ([[found]]) => (id = found));
      return {
        joined: await sql(
          `SELECT a.type, label, b.type FROM objects a JOIN edges ON source = a.object
            JOIN objects b ON b.object = target WHERE a.id = '${id}'`,
          (rows) => assert.equal(rows[0][0], TYPE),
        ),
        grouped: await sql('SELECT type, count(*), sum(bytes) FROM objects GROUP BY type', (rows) =>
          assert.equal(rows.find(([type]) => type === TYPE)?.[1], truth.Customer),
        ),
      };
    });
    yield costRow('SQL: one object’s edges, joined', joined, within('the limit', 0.5, 1));
    yield costRow('SQL: all objects by type', grouped, within('the limit', 8, 1));
  }

  return [
    { input, isHeadline: true, rows: inTerminal },
    { input, isHeadline: true, rows: toFindings },
    { input, isHeadline: millions === LARGE, rows: inSql },
    { input, isHeadline: millions === LARGE, rows: inWindow },
    { input, rows: everyCommand },
  ];
}

const windowToFindings = (millions: number) =>
  bigCore(millions).then(({ file }) => medians(() => openInWindow(file, findingsShown)));

const huge: Trial = {
  input: `ghc-${HUGE}.core`,
  async *rows() {
    const large = await windowToFindings(LARGE);
    const row = timeRow('Window: to findings', large.seconds, [
      'GHC’s collection',
      await collectionSeconds(LARGE),
      9,
    ]);
    yield { ...row, input: `ghc-${LARGE}.core` };
    const { seconds, totalBytes } = await windowToFindings(HUGE);
    yield timeRow('Window: to findings', seconds, [`${LARGE} million`, large.seconds, 6]);
    yield memoryRow('Window: all processes', totalBytes, ['the limit', 8e9, 1]);
  },
};

export default [...[2, LARGE].flatMap(trialsOf), huge];
