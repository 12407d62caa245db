// Every view of a profile, against the same thing done to one stack at a time.
import * as fc from 'fast-check';
import { mkdtempSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { afterAll, expect, test } from 'vitest';
import { ingest } from '../../../main/engine/ingest.ts';
import type { Transform } from '../../../shared/contract.ts';
import { unpackBoxes } from '../../../shared/flame/packed-boxes.ts';
import { type MadeSample, samplesFrom, writeProfile } from '../../fixtures/profiles.ts';
import { SEEDED, sum } from '../analysis/graphs.ts';
import { ALL, analysed } from './traces.ts';

const RUNS = { ...SEEDED, numRuns: 40 };
const folder = mkdtempSync(join(tmpdir(), 'stillframe-profiles-'));
afterAll(() => rmSync(folder, { recursive: true }));
let made = 0;
const fileOf = (threads: MadeSample[][]) => writeProfile(join(folder, `${made++}.json`), threads);

const anyName = fc.constantFrom('a1', 'a2', 'b1', 'b2', 'c1');
const anyFrame = fc.tuple(anyName, fc.integer({ min: 1, max: 3 })).map((parts) => parts.join(':'));
const anySamples = fc.array(
  fc.record({
    stack: fc.array(anyFrame, { minLength: 1, maxLength: 6 }),
    weight: fc.integer({ min: 1, max: 9 }),
  }),
  { minLength: 1, maxLength: 25, size: 'max' },
);
/** Long enough for runs to span the blocks that time order skips. */
const anyRuns = fc
  .array(fc.tuple(anySamples, fc.integer({ min: 1, max: 200 })), { minLength: 1, maxLength: 3 })
  .map((parts) => parts.flatMap(([samples, times]) => [...Array(times).fill(samples[0]), ...samples]));
const anyTransforms = fc.array(
  fc.oneof(
    {
      weight: 5,
      arbitrary: fc.record({
        kind: fc.constantFrom('focus', 'callers', 'merge', 'drop', 'collapse-recursion'),
        name: anyName,
      }),
    },
    fc.record({ kind: fc.constant('collapse-module'), name: fc.constantFrom('a.js', 'b.js') }),
  ) as fc.Arbitrary<Transform>,
  { maxLength: 3 },
);
const anyRange = fc.option(
  fc
    .tuple(fc.nat(60), fc.integer({ min: 1, max: 90 }))
    .map(([start, length]) => ({ start, end: start + length })),
);
const anyFilters = fc.array(fc.record({ transforms: anyTransforms, range: anyRange }), {
  minLength: 8,
  maxLength: 8,
});

function applied(stack: string[] | null, { kind, name }: Transform): string[] | null {
  if (!stack) return null;
  const first = stack.indexOf(name);
  if (kind === 'focus') return first < 0 ? null : stack.slice(first);
  if (kind === 'callers') return first < 0 ? null : stack.slice(0, first + 1);
  if (kind === 'drop') return first < 0 ? stack : null;
  if (kind === 'merge') return stack.filter((own) => own !== name);
  if (kind === 'collapse-recursion')
    return stack.filter((_, at) => at <= first || at > stack.lastIndexOf(name));
  const renamed = stack.map((own) => (own[0] === name[0] ? name : own));
  return renamed.filter((own, at) => own !== name || renamed[at - 1] !== name);
}

/** What is left of a thread's samples. */
function reference(samples: MadeSample[], { transforms, range }: { transforms: Transform[]; range?: any }) {
  let time = 0;
  return samples.flatMap(({ stack: frames, weight: whole }) => {
    const start = Math.max(time, range?.start ?? 0);
    const weight = Math.min((time += whole), range?.end ?? Infinity) - start;
    const stack = transforms.reduce(
      applied,
      frames.map((frame) => frame.split(':')[0]),
    );
    return stack && weight > 0 ? [{ frames, stack, start, weight }] : [];
  });
}

/** The weight of each key, and of each that a sample has several times only once. */
function tally<Sample extends { weight: number }>(samples: Sample[], keysOf: (sample: Sample) => unknown[]) {
  const sums = new Map<unknown, number>();
  for (const sample of samples)
    for (const key of new Set(keysOf(sample))) sums.set(key, (sums.get(key) ?? 0) + sample.weight);
  return sums;
}

const prefixes = (stack: string[]) => stack.map((_, at) => stack.slice(0, at + 1).join(' '));

function nodesByPath(trace, tree) {
  const nodes = new Map<string, any>();
  const pending = [{ parent: 0, path: [] as string[] }];
  for (const { parent, path } of pending)
    for (const row of trace.treeRows({ tree, parent, ...ALL }).rows) {
      nodes.set([...path, row.name].join(' '), row);
      pending.push({ parent: row.node, path: [...path, row.name] });
    }
  return nodes;
}

const figures = (rows: Iterable<[unknown, any]>, figure: (row: any) => number) =>
  new Map([...rows].map(([key, row]) => [key, figure(row)] as const).filter(([, value]) => value !== 0));

test('trees, functions and lines follow any transforms, range and threads', async () => {
  await fc.assert(
    fc.asyncProperty(
      anySamples,
      anySamples,
      anyFilters,
      fc.boolean(),
      async (one, other, filters, isAlone) => {
        const trace = await analysed({ file: fileOf([one, other]) });
        for (const own of filters) {
          const filter = { profile: 0, threads: isAlone ? [1] : undefined, ...own };
          const left = (isAlone ? [other] : [one, other]).flatMap((samples) => reference(samples, own));
          expect(trace.sampleWeight(filter)).toBe(sum(left.map(({ weight }) => weight)));
          for (const bottomUp of [false, true]) {
            const inOrder = ({ stack }) => (bottomUp ? stack.toReversed() : stack);
            const nodes = nodesByPath(trace, { kind: 'samples', bottomUp, ...filter });
            expect(figures(nodes, ({ total }) => total)).toEqual(
              tally(left, (sample) => prefixes(inOrder(sample))),
            );
            expect(figures(nodes, ({ self }) => self)).toEqual(
              tally(left, (sample) => prefixes(inOrder(sample)).slice(-1)),
            );
            expect(new Set(figures(nodes, ({ hasChildren }) => Number(hasChildren)).keys())).toEqual(
              new Set(left.flatMap((sample) => prefixes(inOrder(sample)).slice(0, -1))),
            );
          }
          const functions = trace
            .top({ ...filter, ...ALL, sort: 'self' })
            .rows.map((row): [string, any] => [row.name, row]);
          expect(figures(functions, ({ total }) => total)).toEqual(tally(left, ({ stack }) => stack));
          expect(figures(functions, ({ self }) => self)).toEqual(tally(left, ({ stack }) => stack.slice(-1)));

          const [{ name }] = trace.top({ profile: 0, ...ALL, sort: 'name' }).rows;
          const linesIn = (frames: string[]) =>
            frames.filter((text) => text[0] === name[0]).map((text) => Number(text.at(-1)));
          const lines = trace
            .lineWeights({ ...filter, file: `${name[0]}.js` })
            .map((row): [number, any] => [row.line, row]);
          expect(figures(lines, ({ total }) => total)).toEqual(tally(left, ({ frames }) => linesIn(frames)));
          expect(figures(lines, ({ self }) => self)).toEqual(
            tally(left, ({ frames }) => linesIn(frames.slice(-1))),
          );
        }
        trace.close();
      },
    ),
    RUNS,
  );
});

test('in time order, a box is an unbroken run of one path', async () => {
  await fc.assert(
    fc.asyncProperty(fc.oneof(anySamples, anyRuns), anyFilters, async (samples, filters) => {
      const trace = await analysed({ file: fileOf([samples]) });
      for (const filter of filters) {
        const runs: { path: string; start: number; end: number }[] = [];
        for (const { stack, start, weight } of reference(samples, filter))
          for (const path of prefixes(stack)) {
            const open = runs.find((run) => run.path === path && run.end === start);
            if (open) open.end += weight;
            else runs.push({ path, start, end: start + weight });
          }
        const tree = { kind: 'samples', bottomUp: false, inTimeOrder: true, profile: 0, ...filter } as const;
        const pathOf = new Map([...nodesByPath(trace, tree)].map(([path, { node }]) => [node, path]));
        const slice = trace.flameSlice({
          tree,
          focus: 0,
          from: 0,
          to: 1,
          minShare: 1e-6,
          firstRow: 1,
          lastRow: 9,
        });
        const boxes = unpackBoxes(slice).map(({ node, start, total }) => {
          const time = slice.startTime! + start;
          return `${pathOf.get(node)} ${time} ${time + total}`;
        });
        expect(boxes.sort()).toEqual(runs.map(({ path, start, end }) => `${path} ${start} ${end}`).sort());
        // From further away some are left out, but none that is wide enough, and none changes.
        const coarse = trace.flameSlice({
          tree,
          focus: 0,
          from: 0.3,
          to: 0.8,
          minShare: 0.1,
          firstRow: 1,
          lastRow: 9,
        });
        expect(unpackBoxes(slice)).toEqual(expect.arrayContaining(unpackBoxes(coarse)));
        const inView = ({ start, total }) =>
          Math.min(start + total, 0.8 * slice.extent) - Math.max(start, 0.3 * slice.extent);
        expect(unpackBoxes(coarse)).toEqual(
          expect.arrayContaining(unpackBoxes(slice).filter((box) => inView(box) > 0.101 * slice.extent)),
        );
        for (const [node, path] of pathOf) {
          const { from, to } = trace.flameSpan({ tree, focus: 0, node })!;
          const lengths = runs.filter((run) => run.path === path).map(({ start, end }) => end - start);
          expect((to - from) * slice.extent).toBeCloseTo(Math.max(...lengths));
        }
      }
      trace.close();
    }),
    RUNS,
  );
});

test('a comparison has each profile’s own weights, whatever the transforms', async () => {
  await fc.assert(
    fc.asyncProperty(anySamples, anySamples, anyTransforms, async (earlier, later, transforms) => {
      const trace = await analysed({ file: fileOf([later]) });
      trace.setBaseline(await ingest({ file: fileOf([earlier]) }));
      const [before, after] = [earlier, later].map((samples) => reference(samples, { transforms }));
      const query = { profile: 0, transforms, normalised: false };
      for (const bottomUp of [false, true]) {
        const pathsOf = ({ stack }) => prefixes(bottomUp ? stack.toReversed() : stack);
        const nodes = nodesByPath(trace, { kind: 'sample-changes', bottomUp, ...query });
        expect(figures(nodes, ({ change }) => change.before)).toEqual(tally(before, pathsOf));
        expect(figures(nodes, ({ change }) => change.after)).toEqual(tally(after, pathsOf));
      }
      const rows = trace
        .functionChanges({ ...query, ...ALL, sort: 'self' })
        .rows.map((row): [string, any] => [row.name, row]);
      expect(figures(rows, (row) => row.totalBefore)).toEqual(tally(before, ({ stack }) => stack));
      expect(figures(rows, (row) => row.self)).toEqual(tally(after, ({ stack }) => stack.slice(-1)));
      const scaled = trace.functionChanges({ profile: 0, normalised: true, ...ALL, sort: 'self' }).rows;
      expect(sum(scaled.map((row) => row.selfBefore))).toBeCloseTo(sum(later.map(({ weight }) => weight)));
      trace.close();
    }),
    RUNS,
  );
});

test('paths and node numbers mean the same after a trace is opened again', async () => {
  await fc.assert(
    fc.asyncProperty(anySamples, fc.boolean(), async (samples, bottomUp) => {
      const file = fileOf([samples]);
      const tree = { kind: 'samples', bottomUp, profile: 0 } as const;
      const traces = [
        await analysed({ file }),
        await analysed({ file }),
        await analysed({ file: fileOf([samples.toReversed()]) }),
      ];
      const [first, again, reordered] = traces;
      for (const [path, { node }] of [...nodesByPath(first, tree)].reverse()) {
        const trail = again.flame({ tree, focus: node, minShare: 1, maxDepth: 0 }).trail.slice(1);
        expect(trail.map(({ name }) => name).join(' ')).toBe(path);
        const found = reordered.followPath({ tree, path: [...trail.map(({ id }) => id), 'gone'] }).slice(1);
        expect(found.map(({ name, total }) => [name, total])).toEqual(
          trail.map(({ name, total }) => [name, total]),
        );
      }
      for (const trace of traces) trace.close();
    }),
    { ...RUNS, numRuns: 15 },
  );
});

test('transforms of a large tree agree with the reference', async () => {
  const stacks = await fc.sample(fc.array(anyFrame, { minLength: 15, maxLength: 15 }), {
    seed: 1,
    numRuns: 14_000,
  });
  const samples = stacks.map((stack, at) => ({ stack, weight: 1 + (at % 7) }));
  const trace = await analysed({ file: fileOf([samples]) });
  trace.sampleWeight({ profile: 0 });
  for (const kind of ['merge', 'focus', 'collapse-recursion', 'drop'] as const) {
    const transforms = [{ kind, name: 'a1' }];
    const left = reference(samples, { transforms });
    for (const bottomUp of [false, true]) {
      const tree = { kind: 'samples', profile: 0, bottomUp, transforms } as const;
      const { rows } = trace.treeRows({ tree, parent: 0, ...ALL });
      expect(new Map(rows.map(({ name, total }) => [name, total]))).toEqual(
        tally(left, ({ stack }) => (bottomUp ? stack.slice(-1) : stack.slice(0, 1))),
      );
    }
  }
  trace.close();
});

test('a search gives the heaviest thousand matches, and counts them all', async () => {
  const samples = Array.from({ length: 1200 }, (_, at) => ({ stack: [`a${at}`, 'hot'], weight: at + 1 }));
  const trace = await analysed({ file: fileOf([samples]) });
  const tree = { kind: 'samples', bottomUp: false, profile: 0 } as const;
  const { nodes, count, total } = trace.searchTree({ tree, text: 'HOT' });
  expect([nodes.length, count, total]).toEqual([1000, 1200, (1200 * 1201) / 2]);
  expect(trace.flame({ tree, focus: nodes[0], minShare: 1, maxDepth: 0 }).trail[1].name).toBe('a1199');
  trace.close();
});

test('activity spreads a sample over the time that it lasts', async () => {
  const trace = await analysed({ file: fileOf([samplesFrom('a 25', 'b 15'), samplesFrom('c 12')]) });
  expect([...trace.activity({ profile: 0, width: 4 })]).toEqual([20, 12, 10, 10]);
  trace.close();
});

test('a stack of 100,000 frames is no trouble', async () => {
  const deep = Array.from({ length: 100_000 }, (_, at) => (at % 3 ? 'a1' : 'b1'));
  const trace = await analysed({ file: fileOf([[{ stack: [...deep, 'c1'], weight: 5 }]]) });
  const transforms: Transform[] = [{ kind: 'collapse-recursion', name: 'b1' }];
  expect([...nodesByPath(trace, { kind: 'samples', bottomUp: true, profile: 0, transforms }).keys()]).toEqual(
    ['c1', 'c1 b1'],
  );
  trace.close();
});

test('a thread that has a sliver of the tree weighs what its own stacks do', async () => {
  const crowd = samplesFrom(...Array.from({ length: 12_000 }, (_, at) => `z${at % 110} y${at % 109} 1`));
  await fc.assert(
    fc.asyncProperty(anySamples, anyFilters, async (samples, filters) => {
      const trace = await analysed({ file: fileOf([samples, crowd]) });
      for (const choice of filters) {
        const filter = { profile: 0, threads: [0], ...choice };
        const left = reference(samples, choice);
        const weightOf = (isIn: (stack: string[]) => boolean) =>
          sum(left.filter(({ stack }) => isIn(stack)).map(({ weight }) => weight));
        const want = [...new Set(left.flatMap(({ stack }) => stack))].sort().map((name) => ({
          name,
          self: weightOf((stack) => stack.at(-1) === name),
          total: weightOf((stack) => stack.includes(name)),
        }));
        expect(trace.top({ ...filter, ...ALL, sort: 'name' }).rows).toMatchObject(want);
        expect(trace.sampleWeight(filter)).toBe(weightOf(() => true));
        for (const bottomUp of [false, true]) {
          const [alone, shared] = [true, false].map((standsAlone) => {
            const tree = { kind: 'samples', bottomUp, standsAlone, ...filter } as const;
            return trace
              .flame({ tree, focus: 0, minShare: 0, maxDepth: 9 })
              .boxes.map(({ name, depth, start, self, total }) => [name, depth, start, self, total]);
          });
          expect(alone).toEqual(shared);
        }
      }
      trace.close();
    }),
    { ...SEEDED, numRuns: 10 },
  );
});
