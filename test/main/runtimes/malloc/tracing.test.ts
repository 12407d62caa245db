import * as fc from 'fast-check';
import { expect, test } from 'vitest';
import { BufferSource } from '../../../../main/io/byte-sources.ts';
import { HeapBuilder } from '../../../../main/models/heap-builder.ts';
import { DOUBT, Marker } from '../../../../main/runtimes/malloc/marker.ts';
import { Blocks, NO_BLOCK, Pointers } from '../../../../main/runtimes/malloc/blocks.ts';
import { Memory } from '../../../../main/target/memory.ts';
import { union, within, without } from '../../../../main/target/ranges.ts';

const RUNS = { seed: 18, numRuns: 200 };
const BASE = 0x7f00_0000_fe00;

const ranges = fc
  .array(fc.record({ start: fc.nat(60), length: fc.nat(12) }), { maxLength: 8 })
  .map((all) => all.map(({ start, length }) => ({ start, end: start + length })));
const members = (all) =>
  new Set<number>(
    all.flatMap(({ start, end }) => Array.from({ length: end - start }, (_, at) => start + at)),
  );

test('ranges behave as sets of addresses', async () => {
  await fc.assert(
    fc.property(ranges, ranges, (left, right) => {
      expect(members(union(left))).toEqual(members(left));
      expect(members(without(union(left), right))).toEqual(members(left).difference(members(right)));
      expect(members(within(union(left), right))).toEqual(members(left).intersection(members(right)));
    }),
    RUNS,
  );
});

test('a scan finds the block of every word that points into one', async () => {
  const chunks = fc.array(fc.record({ size: fc.integer({ min: 2, max: 40 }), isFree: fc.boolean() }), {
    minLength: 1,
    maxLength: 30,
  });
  await fc.assert(
    fc.property(
      chunks,
      fc.array(fc.integer({ min: -50, max: 9000 }), { minLength: 70, maxLength: 90 }),
      (all, offsets) => {
        const size = all.map((chunk) => chunk.size * 16);
        const address = size.map((_, at) => BASE + 16 + size.slice(0, at).reduce((sum, own) => sum + own, 0));
        const used = address
          .map((start, at) => ({ start, end: start + size[at] }))
          .filter((_, at) => !all[at].isFree);
        const words = Buffer.from(BigUint64Array.from(offsets, (offset) => BigInt(BASE + offset)).buffer);
        // The words cross a page of the cache.
        const memory = new Memory([
          { start: BASE, end: BASE + words.length, source: new BufferSource(words), offset: 0 },
        ]);
        const segments = [{ start: BASE, end: address.at(-1) + size.at(-1) + 16, first: 0 }];
        const columns = { address: Float64Array.from(address), size: Float64Array.from(size), segments };
        const blocks = new Blocks(
          memory,
          columns as never,
          Uint8Array.from(all, ({ isFree }) => Number(isFree)),
        );
        const found = new Pointers();
        blocks.scan(BASE, BASE + words.length, found);
        const wanted = offsets.map((offset) =>
          used.findIndex(({ start, end }) => BASE + offset >= start && BASE + offset < end),
        );
        expect([...found.block.toColumn()]).toEqual(wanted.filter((block) => block !== NO_BLOCK));
        expect([...found.slot.toColumn()]).toEqual(
          [...wanted.keys()].filter((at) => wanted[at] !== NO_BLOCK),
        );
      },
    ),
    RUNS,
  );
});

const graphs = fc
  .integer({ min: 1, max: 12 })
  .chain((count) =>
    fc.array(fc.array(fc.nat(count - 1), { maxLength: 3 }), { minLength: count, maxLength: count }),
  );
const firstEdges = (edges) =>
  Int32Array.from({ length: edges.length + 1 }, (_, at) => edges.slice(0, at).flat().length);

test('the leaders of what no root reaches lead to all of it, and include all that nothing points to', async () => {
  await fc.assert(
    fc.property(graphs, (edges) => {
      const reach = (starts) => {
        const seen = new Set<number>(starts);
        for (const block of seen) for (const target of edges[block]) seen.add(target);
        return seen;
      };
      const marker = new Marker(
        {
          firstEdge: firstEdges(edges),
          edgeTarget: Int32Array.from(edges.flat()),
          type: new Int32Array(edges.length),
        } as never,
        new Uint8Array(edges.flat().length),
      );
      marker.mark(0, 1);
      const [leaders, lost] = [[...marker.markRest(2)], new Set(edges.keys()).difference(reach([0]))];
      expect(reach(leaders).difference(reach([0]))).toEqual(lost);
      expect(leaders).toEqual(
        expect.arrayContaining([...lost].filter((block) => !edges.flat().includes(block))),
      );
      expect([...marker.rank]).toEqual(edges.map((_, block) => (lost.has(block) ? 2 : 1)));
    }),
    RUNS,
  );
});

test('late edges come before an object’s own, in the order that they were added', async () => {
  await fc.assert(
    fc.property(graphs, fc.array(fc.nat(99), { maxLength: 60 }), (edges, picks) => {
      const builder = new HeapBuilder(0);
      for (const targets of edges) {
        for (const target of targets) builder.addEdge(target, -target - 1);
        builder.addObject(0, 0, 0);
      }
      const late = picks.map((pick, at) => [pick % edges.length, 100 + at]);
      for (const [from, target] of late) builder.addLateEdge(from, target, -target - 1);
      const wanted = edges.map((own, object) => [
        ...late.filter(([from]) => from === object).map(([, target]) => target),
        ...own,
      ]);
      expect(builder.build()).toMatchObject({
        firstEdge: firstEdges(wanted),
        edgeTarget: Int32Array.from(wanted.flat()),
        edgeLabel: Int32Array.from(wanted.flat(), (target) => -target - 1),
      });
    }),
    RUNS,
  );
});

test('a word in a buffer holds only what nothing surer does', () => {
  // Block 0 is a global's buffer, with stale words to 1, which a stack holds, and to 2.
  const edges = [[1, 2], [], []];
  const marker = new Marker(
    {
      firstEdge: firstEdges(edges),
      edgeTarget: Int32Array.from(edges.flat()),
      type: new Int32Array(3),
    } as never,
    Uint8Array.of(DOUBT.weak, DOUBT.weak),
  );
  marker.mark(0, 1);
  marker.mark(1, 2);
  expect([...marker.tolerate(DOUBT.weak, 9)]).toEqual([2]);
  expect([...marker.rank]).toEqual([1, 2, 0]);
});
