import * as fc from 'fast-check';
import { expect, test } from 'vitest';
import { IntList } from '../../../main/models/columns.ts';
import { NO_STACK, StackBuilder } from '../../../main/models/stacks.ts';

const deep = fc.array(fc.array(fc.nat(2), { maxLength: 5 }), { maxLength: 30 });
// Some twenty different calls from each of two frames.
const wide = fc.array(
  fc
    .tuple(fc.nat(10), fc.nat(1), fc.nat(1))
    .map(([frame, again, outer]) => [...(again ? [frame] : []), frame, outer]),
  { minLength: 100, maxLength: 150 },
);

test.each(Object.entries({ deep, wide }))(
  '%s stacks read back as given, and have one number exactly when they are equal',
  (_, given) => {
    const property = fc.property(given, (stacks) => {
      const builder = new StackBuilder();
      const numbers = stacks.map((frames) => {
        const list = new IntList();
        frames.forEach((frame) => list.push(frame));
        return builder.intern(list);
      });
      const { parent, frame, repeat } = builder.build();
      const read = (stack) =>
        stack === NO_STACK ? [] : [...Array(repeat[stack]).fill(frame[stack]), ...read(parent[stack])];
      expect(numbers.map(read)).toEqual(stacks);
      expect(new Set(numbers).size).toBe(new Set(stacks.map(String)).size);
    });
    return fc.assert(property, { seed: 1 });
  },
);
