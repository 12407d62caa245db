import * as fc from 'fast-check';
import { expect, test } from 'vitest';
import { sliceReceiver, sliceSender } from '../../shared/flame/known-items.ts';

const ITEMS = Array.from({ length: 12 }, (_, at) => ({ name: `f${at}` }));
const sliceWith = (items) => ({ extent: 1, items, cells: Float64Array.of(1, NaN) }) as never;

test('slices arrive as they were, however often the sender starts afresh or is replaced', async () => {
  const step = fc.record({ items: fc.array(fc.constantFrom(...ITEMS)), isReplaced: fc.boolean() });
  await fc.assert(
    fc.property(fc.array(step), fc.nat(15), (steps, maxKnown) => {
      const receive = sliceReceiver();
      let send = sliceSender(maxKnown);
      for (const { items, isReplaced } of steps) {
        if (isReplaced) send = sliceSender(maxKnown);
        expect(receive(structuredClone(send(sliceWith(items))))).toEqual(sliceWith(items));
      }
    }),
    { seed: 1 },
  );
});

test('an item is sent once, and a lost slice is noticed', () => {
  const send = sliceSender();
  send(sliceWith(ITEMS.slice(0, 3)));
  const second = send(sliceWith(ITEMS.slice(1, 4)));
  expect(second.added).toEqual([ITEMS[3]]);
  expect(() => sliceReceiver()(second)).toThrow(/lost/);
});
