import * as fc from 'fast-check';
import { expect, test } from 'vitest';
import { spansInTime } from '../../../main/analysis/calls/sample-spans.ts';
import { TimeOrder } from '../../../main/analysis/calls/time-order.ts';
import { SEEDED } from './graphs.ts';

const anyParents = fc
  .array(fc.nat(), { minLength: 1, maxLength: 12 })
  .map((picks) => Int32Array.from([-1, ...picks.map((pick, at) => pick % (at + 1))]));
/** Runs of one node that are longer than the blocks which time order skips, some with a pause after them. */
const anyRuns = fc.array(
  fc.record({ pick: fc.nat(), length: fc.integer({ min: 1, max: 150 }), pause: fc.constantFrom(0, 0, 0, 5) }),
  { minLength: 1, maxLength: 10 },
);

test('boxes are the unbroken runs of each node, which a pause ends, down to the last row', async () => {
  await fc.assert(
    fc.property(anyParents, anyRuns, fc.nat(5), (parent, runs, lastRow) => {
      const samples: { node: number; time: number }[] = [];
      let time = 0;
      for (const { pick, length, pause } of runs) {
        for (let at = 0; at < length; at++) samples.push({ node: pick % parent.length, time: time++ });
        time += pause;
      }
      const pathOf = (node: number): number[] => (node === 0 ? [] : [...pathOf(parent[node]), node]);
      const boxes: { node: number; row: number; start: number; width: number }[] = [];
      for (const sample of samples)
        pathOf(sample.node).forEach((node, at) => {
          const open = boxes.find((box) => box.node === node && box.start + box.width === sample.time);
          if (open) open.width++;
          else boxes.push({ node, row: at + 1, start: sample.time, width: 1 });
        });

      const times = Float64Array.from(samples, (sample) => sample.time);
      const places = spansInTime(times, new Float64Array(times.length).fill(1));
      const order = new TimeOrder(
        parent,
        Int32Array.from(samples, ({ node }) => node),
        null,
        places,
      );
      const found: typeof boxes = [];
      const goesDeeper = order.layOut(
        { from: 0, to: time, minWidth: 0, lastRow },
        (node, row, start, width) => found.push({ node, row, start, width }),
      );
      const sorted = (all: typeof boxes) => all.toSorted((a, b) => a.start - b.start || a.row - b.row);
      expect(sorted(found)).toEqual(sorted(boxes.filter(({ row }) => row <= lastRow)));
      expect(goesDeeper).toBe(boxes.some(({ row }) => row > lastRow));
      for (let node = 1; node < parent.length; node++) {
        const [longest] = boxes.filter((box) => box.node === node).sort((a, b) => b.width - a.width);
        expect(order.longestRun(node, 0, time)).toEqual(
          longest ? { start: longest.start, end: longest.start + longest.width } : null,
        );
      }
    }),
    SEEDED,
  );
});
