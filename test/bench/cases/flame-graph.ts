// Transforms, ranges, panning and zooming on a call tree of a million nodes.
import assert from 'node:assert/strict';
import { writeFileSync } from 'node:fs';
import { setTimeout as sleep } from 'node:timers/promises';
import type { Page } from 'playwright-core';
import type { TraceQueries, Transform } from '../../../shared/contract.ts';
import { withTrace } from '../engine.ts';
import { medians, scratchFile, type Trial } from '../harness.ts';
import { CLICK, FRAME, timeRow } from '../rows.ts';
import { frameSeconds, openInWindow, radio, responseSeconds, tableShown } from '../window.ts';

const NODES = 1_000_000;
const FUNCTIONS = 8000;
const INTERVAL_NS = 1e6;
/** The lower the number, the commoner the function. The first is at every depth, and often calls itself. */
const nameOf = (number: number) => `method${number}Of`;

/** A random walk through a call tree, with a sample in each node. Returns how many samples pass through the first function. */
function writeInput(file: string): number {
  let seed = 7;
  const random = () => (seed = (Math.imul(seed, 1103515245) + 12345) >>> 0) / 2 ** 32;
  const frames = Array.from({ length: FUNCTIONS }, (_, number) => ({
    functionName: nameOf(number),
    url: `file:///app/module${number % 300}.js`,
    lineNumber: number,
    columnNumber: 0,
  }));
  const nodes: { id: number; callFrame: object; children: number[] }[] = [
    { id: 1, callFrame: { functionName: '(root)', url: '' }, children: [] },
  ];
  const path = [{ node: nodes[0], called: new Set<number>(), isHot: false }];
  let hotSamples = 0;
  while (nodes.length <= NODES) {
    if (random() < 0.00002) path.length = 1;
    const caller = path.at(-1)!;
    const number = Math.floor(random() ** 2 * FUNCTIONS);
    if (path.length > 1 && random() < path.length / 50) path.pop();
    else if (!caller.called.has(number)) {
      const node = { id: nodes.length + 1, callFrame: frames[number], children: [] };
      caller.called.add(number);
      caller.node.children.push(nodes.push(node));
      path.push({ node, called: new Set(), isHot: caller.isHot || number === 0 });
      hotSamples += Number(path.at(-1)!.isHot);
    }
  }
  // One more, of no length, ends the last.
  const samples = [...nodes.slice(1).map(({ id }) => id), 2];
  const timeDeltas = samples.map((_, at) => (at === 0 ? 0 : INTERVAL_NS / 1000));
  writeFileSync(
    file,
    JSON.stringify({ nodes, startTime: 0, endTime: (NODES * INTERVAL_NS) / 1000, samples, timeDeltas }),
  );
  return hotSamples;
}

const VIEWS = ['heaviest first', 'bottom-up', 'time order'];
const TRANSFORMS = ['Focus', 'Merge', 'Drop', 'Collapse recursion', 'Collapse module'];

async function select(page: Page, name: string) {
  const search = page.getByRole('main').getByRole('searchbox');
  await search.fill(name);
  await sleep(1000);
  await search.press('Enter');
  await page.getByRole('group', { name: 'Transform the selected function' }).getByText(name).waitFor();
  await search.fill('');
  await page.getByRole('application').press('0');
}

/** Each view takes another of the commonest functions, so that it finds no tree ready. */
async function viewSeconds(page: Page, view: number) {
  const graph = page.getByRole('application');
  const seconds: Record<string, number> = {};
  for (const transform of TRANSFORMS) {
    await select(page, nameOf(view));
    seconds[transform] = (
      await responseSeconds(page.getByRole('button', { name: transform, exact: true }))
    ).settled;
    await page.getByRole('button', { name: 'Undo' }).click();
  }
  const end = page.getByRole('group', { name: 'Time range' }).getByRole('slider', { name: 'End' });
  seconds['Select a range'] = (await responseSeconds(end, { key: 'PageDown' })).settled;
  await end.press('Escape');
  return { seconds, frame: await frameSeconds(graph) };
}

async function windowSeconds(page: Page) {
  const direction = page.getByRole('combobox', { name: 'Direction' });
  const heaviest = await viewSeconds(page, 0);
  await direction.selectOption({ index: 1 });
  const bottomUp = await viewSeconds(page, 1);
  await radio(page, 'Time order').click();
  await direction.waitFor({ state: 'detached' });
  return { [VIEWS[0]]: heaviest, [VIEWS[1]]: bottomUp, [VIEWS[2]]: await viewSeconds(page, 2) };
}

/** What each transform leaves, against how the input was made. */
function checkWeights(trace: TraceQueries, hotSamples: number) {
  const left = (kind: Transform['kind']) =>
    trace.sampleWeight({ profile: 0, transforms: [{ kind, name: nameOf(0) }] }) / INTERVAL_NS;
  assert.deepEqual(
    [left('focus'), left('merge'), left('drop'), left('collapse-recursion')],
    [hotSamples, NODES, NODES - hotSamples, NODES],
  );
}

const input = 'million-nodes.cpuprofile';

async function* rows() {
  const file = scratchFile(input);
  const hotSamples = writeInput(file);
  await withTrace({ file }, (trace) => checkWeights(trace, hotSamples));
  const { seconds, found } = await medians(() =>
    openInWindow(file, tableShown('Profile', 'Call tree'), windowSeconds),
  );
  yield timeRow('Window: open', seconds);
  for (const [view, { seconds: changes, frame }] of Object.entries(found!)) {
    for (const [change, taken] of Object.entries(changes))
      yield timeRow(`Window, ${view}: ${change}`, taken, CLICK);
    yield timeRow(`Window, ${view}: a frame`, frame, FRAME);
  }
}

export default [{ input, isHeadline: true, rows }] satisfies Trial[];
