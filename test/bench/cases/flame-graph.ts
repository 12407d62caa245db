// Transforms, ranges, panning and zooming on a call tree of a million nodes.
import assert from 'node:assert/strict';
import { mkdtempSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import type { Page } from 'playwright-core';
import { openTrace } from '../../../main/engine/engine.ts';
import { ingest } from '../../../main/engine/ingest.ts';
import type { SampleFilter, Transform } from '../../../shared/contract.ts';
import { launch, openFile, showView } from '../../e2e/window.ts';
import { medians, type Row } from '../harness.ts';

const NODES = 1_000_000;
const FUNCTIONS = 8000;
const INTERVAL_NS = 1e6;
const [ANSWER_MS, FRAME_MS] = [100, 1000 / 60];
const FRAMES = 240;
/** The commonest function. It is at every depth, and often calls itself. */
const HOT = 'method0';

/** A random walk through a call tree, with a sample in each node. Returns how many samples pass through `HOT`. */
function writeInput(file: string): number {
  let seed = 7;
  const random = () => (seed = (Math.imul(seed, 1103515245) + 12345) >>> 0) / 2 ** 32;
  const frames = Array.from({ length: FUNCTIONS }, (_, number) => ({
    functionName: `method${number}`,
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

/** Milliseconds until the engine has the graph and the table's first page, for each change from the whole profile. */
async function engineTimes(file: string, hotSamples: number): Promise<Record<string, number>> {
  const trace = openTrace(await ingest({ file }), () => ({ folders: [], mappings: [], choices: {} }));
  const show = (
    filter: Partial<SampleFilter> & { bottomUp?: boolean; inTimeOrder?: boolean },
    samples: number,
  ) => {
    const tree = { kind: 'samples', profile: 0, bottomUp: false, ...filter } as const;
    const startedMs = performance.now();
    trace.flameSlice({
      tree,
      focus: 0,
      from: 0,
      to: 1,
      minShare: (filter.inTimeOrder ? 2 : 1) / 800,
      firstRow: 0,
      lastRow: 20,
    });
    trace.treeRows({ tree, parent: 0, offset: 0, limit: 100 });
    const ms = performance.now() - startedMs;
    assert.equal(trace.sampleWeight(tree), samples * INTERVAL_NS, JSON.stringify(filter));
    return ms;
  };
  const after = (kind: Transform['kind'], name = HOT) => ({ transforms: [{ kind, name }] });
  const range = { start: 1e5 * INTERVAL_NS, end: 9e5 * INTERVAL_NS };
  try {
    return {
      'First call tree': show({}, NODES),
      Focus: show(after('focus'), hotSamples),
      Merge: show(after('merge'), NODES),
      Drop: show(after('drop'), NODES - hotSamples),
      'Collapse recursion': show(after('collapse-recursion'), NODES),
      'Collapse a module': show(
        after(
          'collapse-module',
          trace.top({ profile: 0, sort: 'self', offset: 0, limit: 1 }).rows[0].module!,
        ),
        NODES,
      ),
      'Select a range': show({ range }, 8e5),
      'Merge, bottom-up': show({ ...after('merge', 'method1'), bottomUp: true }, NODES),
      'First time order': show({ inTimeOrder: true }, NODES),
      'Merge, in time order': show({ ...after('merge', 'method2'), inTimeOrder: true }, NODES),
    };
  } finally {
    trace.close();
  }
}

/** Zooms in, pans and zooms out, with a turn of the wheel on every frame. Gives the mean time between frames. */
async function frameMs(page: Page): Promise<number> {
  const graph = page.getByRole('application');
  await page.locator('[aria-busy=false] > [role=application]').waitFor();
  const { ms, pictures } = await graph.evaluate(async (scroller: any, frames) => {
    const nextFrame = () => new Promise((resolve) => (globalThis as any).requestAnimationFrame(resolve));
    const pictures: string[] = [];
    let ms = 0;
    for (const turn of [{ ctrlKey: true, deltaY: -8 }, { deltaX: 25 }, { ctrlKey: true, deltaY: 8 }]) {
      await nextFrame();
      const startedMs = performance.now();
      for (let frame = 0; frame < frames / 3; frame++) {
        const init = { ...turn, clientX: 400, bubbles: true, cancelable: true };
        scroller.dispatchEvent(new (globalThis as any).WheelEvent('wheel', init));
        await nextFrame();
      }
      ms += performance.now() - startedMs;
      pictures.push(scroller.querySelector('canvas').toDataURL());
    }
    return { ms, pictures };
  }, FRAMES);
  assert.equal(new Set(pictures).size, 3, 'the graph moved');
  return ms / FRAMES;
}

/** From a key until the graph is drawn from the transformed tree. */
async function transformMs(page: Page): Promise<number> {
  await page.getByRole('button', { name: 'Merge', exact: true, disabled: false }).waitFor();
  return page.getByRole('application').evaluate(async (scroller: any) => {
    const nextFrame = () => new Promise((resolve) => (globalThis as any).requestAnimationFrame(resolve));
    const state = scroller.closest('[aria-busy]');
    const drawn = new Promise((resolve) =>
      new (globalThis as any).MutationObserver(() => state.ariaBusy === 'false' && resolve(null)).observe(
        state,
        { attributes: true },
      ),
    );
    await new Promise((resolve) => setTimeout(resolve, 1000));
    const startedMs = performance.now();
    scroller.dispatchEvent(new (globalThis as any).KeyboardEvent('keydown', { key: 'm', bubbles: true }));
    await drawn;
    await nextFrame();
    return performance.now() - startedMs;
  });
}

async function windowTimes(file: string): Promise<Record<string, number>> {
  const { app, page } = await launch();
  try {
    await page.getByRole('button', { name: 'Open the sample' }).waitFor();
    await openFile(app, file);
    await showView(page, 'Profile');
    const heaviest = await frameMs(page);
    const merge = await transformMs(page);
    await page.getByRole('radio', { name: 'Time order' }).click();
    await page.getByRole('combobox', { name: 'Direction' }).waitFor({ state: 'detached' });
    return {
      'Merge, in the window': merge,
      'Frame, heaviest first': heaviest,
      'Frame, in time order': await frameMs(page),
    };
  } finally {
    await app.close();
  }
}

export default async function flameGraph(): Promise<Row[]> {
  const folder = mkdtempSync(join(tmpdir(), 'stillframe-flame-'));
  const input = 'million-nodes.cpuprofile';
  const file = join(folder, input);
  try {
    const hotSamples = writeInput(file);
    const times = await medians(input, async () => ({
      ...(await engineTimes(file, hotSamples)),
      ...(await windowTimes(file)),
    }));
    return Object.entries(times).map(([measure, ms]) => {
      const row = { input, measure, result: `${ms.toPrecision(3)} ms` };
      // The display's own rate is the best that can be measured, so a frame may be a twentieth late.
      if (measure.startsWith('Frame'))
        return { ...row, ratio: ms / FRAME_MS, of: 'a 60th of a second', target: 1.05 };
      return measure.startsWith('First') ? row : { ...row, ratio: ms / ANSWER_MS, of: '100 ms', target: 1 };
    });
  } finally {
    rmSync(folder, { recursive: true });
  }
}
