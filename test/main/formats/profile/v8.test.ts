import * as fc from 'fast-check';
import { expect, test } from 'vitest';
import { fixture, read, SEEDED, sumBy } from './reading.ts';

const callFrame = (functionName: string) => ({ functionName, url: '', lineNumber: -1, columnNumber: -1 });
const TWO_CALLS = [
  { id: 1, callFrame: callFrame('(root)'), children: [2] },
  { id: 2, callFrame: callFrame('a'), hitCount: 1, children: [3] },
  { id: 3, callFrame: callFrame('b'), hitCount: 3 },
];

test('a real CPU profile has the samples and the lines that V8 counted', () => {
  const json = JSON.parse(fixture('work.cpuprofile').toString());
  const { format, rows, warnings } = read(fixture('work.cpuprofile'));
  expect([format, rows.length, warnings]).toEqual(['cpuprofile', json.samples.length, []]);
  const nodes = json.nodes.filter((node) => node.callFrame.functionName === 'heavy');
  const heavy = rows.filter(({ leaf }) => leaf === 'heavy');
  expect(heavy).toHaveLength(json.samples.filter((id) => nodes.some((node) => node.id === id)).length);
  expect(heavy[0].frames[0].location!.file).toBe('/home/user/demo/profiles/work.cjs');
  expect(heavy.filter(({ frames }) => frames[0].location!.line === 3).length).toBeGreaterThan(
    heavy.length * 0.9,
  );
});

test('ticks by line are dealt out exactly', () => {
  const positionTicks = [
    { line: 5, ticks: 7 },
    { line: 9, ticks: 3 },
  ];
  const nodes = [{ id: 1, callFrame: { ...callFrame('f'), url: '/f.js', lineNumber: 0 }, positionTicks }];
  const { rows } = read({ nodes, samples: Array(10).fill(1), timeDeltas: Array(10).fill(1) });
  expect(
    sumBy(
      rows,
      ({ frames }) => `${frames[0].location!.line}`,
      () => 1,
    ),
  ).toEqual({ 5: 7, 9: 3 });
});

test('any tree, in any order and with negative deltas, gives each sample the time until the next', async () => {
  const samples = fc.array(fc.tuple(fc.nat(), fc.integer({ min: -300, max: 1000 })), {
    minLength: 1,
    maxLength: 60,
  });
  await fc.assert(
    fc.property(fc.array(fc.nat(), { minLength: 1 }), samples, fc.boolean(), (picks, taken, byParent) => {
      const parents = [-1, ...picks.map((pick, node) => pick % (node + 1))];
      const names = parents.map((_, node) => (node === 0 ? '(root)' : `f${node % 3}`));
      const pathOf = (node) => (node === 0 ? [] : [...pathOf(parents[node]), names[node]]);
      const idOf = (node) => node * 7 + 1;
      const nodes = parents.map((parent, node) => ({
        id: idOf(node),
        callFrame: callFrame(names[node]),
        parent: byParent && parent >= 0 ? idOf(parent) : undefined,
        children: byParent ? undefined : parents.flatMap((own, child) => (own === node ? idOf(child) : [])),
      }));
      let clock = 0;
      const timed = taken.map(([pick, delta]) => ({ node: pick % nodes.length, time: (clock += delta) }));
      const got = read({
        samples: timed.map(({ node }) => idOf(node)),
        timeDeltas: taken.map(([, delta]) => delta),
        nodes: nodes.reverse(),
      });
      const want = timed
        .sort((a, b) => a.time - b.time)
        .map(({ node, time }, at) => [pathOf(node).join(';'), ((timed[at + 1]?.time ?? time) - time) * 1000]);
      expect(got.rows.map(({ stack, weight }) => [stack, weight])).toEqual(want);
    }),
    SEEDED,
  );
});

test('without samples, hits share the recording’s length', () => {
  const profile = { nodes: TWO_CALLS, startTime: 100, endTime: 108 };
  expect(read(profile).byStack).toEqual({ a: 2000, 'a;b': 6000 });
  expect(read({ profile }).byStack).toEqual({ a: 2000, 'a;b': 6000 });
});

test('a cut profile keeps the samples that have times, and says so', () => {
  const text = JSON.stringify({ nodes: TWO_CALLS, samples: [2, 3, 3, 2], timeDeltas: [1, 10, 20, 3000] });
  const { byStack, warnings } = read(text.slice(0, -4));
  expect(byStack).toEqual({ a: 10_000, 'a;b': 20_000 });
  expect(warnings).toEqual([
    expect.stringMatching(/cut short/),
    expect.stringMatching(/1 sample without a time/),
  ]);
});

test('a loop of nodes is refused, and a missing node is reported', () => {
  const nodes = [1, 2].map((id) => ({ id, callFrame: callFrame('f'), children: [3 - id] }));
  expect(() => read({ nodes, samples: [1], timeDeltas: [1] })).toThrow(/loop/);
  expect(read({ nodes: TWO_CALLS, samples: [9], timeDeltas: [1] }).warnings[0]).toMatch(/does not define/);
});

test('the old nested layout is read to any depth', () => {
  const depth = 20_000;
  const opening = Array.from({ length: depth }, (_, id) => `{"functionName":"f","id":${id},"children":[`);
  const head = opening.join('') + ']}'.repeat(depth);
  const { rows } = read(`{"head":${head},"samples":[${depth - 1},0],"timestamps":[50,70]}`);
  expect(rows.map(({ frames, weight }) => [frames.length, weight])).toEqual([
    [depth, 20_000],
    [1, 0],
  ]);
});

test('a real heap profile has the bytes of each node', () => {
  const sizes = (node, path) => [
    { stack: path.join(';'), weight: node.selfSize },
    ...node.children.flatMap((child) =>
      sizes(child, [...path, child.callFrame.functionName || '(anonymous)']),
    ),
  ];
  const want = sizes(JSON.parse(fixture('work.heapprofile').toString()).head, []);
  const { format, byStack, profiles } = read(fixture('work.heapprofile'));
  expect([format, profiles[0].unit]).toEqual(['heapprofile', 'bytes']);
  expect(byStack).toEqual(sumBy<{ stack: string }>(want, ({ stack }) => stack));
});
