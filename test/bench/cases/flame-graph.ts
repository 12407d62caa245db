// Transforms, ranges, panning and zooming on a call tree of a million nodes.
import assert from 'node:assert/strict';
import { writeFileSync } from 'node:fs';
import type { Page } from 'playwright-core';
import type { SampleFilter, TraceQueries, Transform } from '../../../shared/contract.ts';
import { withTrace } from '../engine.ts';
import { medians, scratchFile, secondsOf, type Trial } from '../harness.ts';
import { CLICK, FRAME, timeRow } from '../rows.ts';
import { frameSeconds, openInWindow, radio, responseSeconds, tableShown } from '../window.ts';

const NODES = 1_000_000;
const FUNCTIONS = 8000;
const INTERVAL_NS = 1e6;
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

/** Until the engine has the graph and the table's first page, for each change from the whole profile. */
function engineSeconds(trace: TraceQueries, hotSamples: number): Record<string, number> {
  const show = (
    filter: Partial<SampleFilter> & { bottomUp?: boolean; inTimeOrder?: boolean },
    samples: number,
  ) => {
    const tree = { kind: 'samples', profile: 0, bottomUp: false, ...filter } as const;
    const seconds = secondsOf(() => {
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
    });
    assert.equal(trace.sampleWeight(tree), samples * INTERVAL_NS, JSON.stringify(filter));
    return seconds;
  };
  const after = (kind: Transform['kind'], name = HOT) => ({ transforms: [{ kind, name }] });
  const range = { start: 1e5 * INTERVAL_NS, end: 9e5 * INTERVAL_NS };
  return {
    'First call tree': show({}, NODES),
    Focus: show(after('focus'), hotSamples),
    Merge: show(after('merge'), NODES),
    Drop: show(after('drop'), NODES - hotSamples),
    'Collapse recursion': show(after('collapse-recursion'), NODES),
    'Collapse a module': show(
      after('collapse-module', trace.top({ profile: 0, sort: 'self', offset: 0, limit: 1 }).rows[0].module!),
      NODES,
    ),
    'Select a range': show({ range }, 8e5),
    'First bottom-up': show({ bottomUp: true }, NODES),
    'Merge, bottom-up': show({ ...after('merge', 'method1'), bottomUp: true }, NODES),
    'First time order': show({ inTimeOrder: true }, NODES),
    'Merge, in time order': show({ ...after('merge', 'method2'), inTimeOrder: true }, NODES),
  };
}

async function windowSeconds(page: Page) {
  const graph = page.getByRole('application');
  const heaviest = await frameSeconds(graph);
  await page.getByRole('button', { name: 'Merge', exact: true, disabled: false }).waitFor();
  const { settled: merge } = await responseSeconds(graph, { key: 'm' });
  await page.getByRole('list', { name: 'Transforms' }).getByRole('listitem').first().waitFor();
  await radio(page, 'Time order').click();
  await page.getByRole('combobox', { name: 'Direction' }).waitFor({ state: 'detached' });
  return { heaviest, merge, inTimeOrder: await frameSeconds(graph) };
}

const input = 'million-nodes.cpuprofile';

async function* rows() {
  const file = scratchFile(input);
  const hotSamples = writeInput(file);
  const engine = await medians(() => withTrace({ file }, (trace) => engineSeconds(trace, hotSamples)));
  for (const [name, seconds] of Object.entries(engine))
    yield timeRow(name, seconds, name.startsWith('First') ? undefined : CLICK);
  const { seconds, found } = await medians(() =>
    openInWindow(file, tableShown('Profile', 'Call tree'), windowSeconds),
  );
  yield timeRow('Window: open', seconds);
  yield timeRow('Window: merge', found!.merge, CLICK);
  yield timeRow('Window: a frame, heaviest first', found!.heaviest, FRAME);
  yield timeRow('Window: a frame, in time order', found!.inTimeOrder, FRAME);
}

export default [{ input, isHeadline: true, rows }] satisfies Trial[];
