import * as fc from 'fast-check';
import { expect, test } from 'vitest';
import { ListWalker } from '../../../../main/unwind/shadow/list.ts';
import { hostsOf } from '../../../../main/unwind/shadow/placement.ts';
import { memoryOf, wordsOf } from './memory.ts';

const START = 0x1000;
const NODE = { link: 0, bytes: 8 };

test('however nodes are linked, a walk passes each once and says why it ended', async () => {
  const link = fc.oneof(
    { weight: 9, arbitrary: fc.nat(11).map((node) => START + node * 8) },
    fc.constantFrom(0, START + 3, 8),
  );
  const ends = new Set();
  await fc.assert(
    fc.property(fc.array(link, { minLength: 12, maxLength: 12 }), (links) => {
      const nodes: number[] = [];
      let next = START;
      while (next >= START && next % 8 === 0 && !nodes.includes(next))
        next = links[(nodes[nodes.push(next) - 1] - START) / 8];
      const end = { 0: 'complete', 8: 'unreadable', [START + 3]: 'damaged' }[next] ?? 'loop';
      expect(new ListWalker(memoryOf([[START, wordsOf(...links)]])).walk(START, NODE)).toEqual({
        nodes,
        end,
      });
      ends.add(end);
    }),
    { seed: 1 },
  );
  expect(ends.size).toBe(4);
});

test('a tag in the top byte of a link is ignored, and two lists cannot share a node', () => {
  const walker = new ListWalker(memoryOf([[START, wordsOf(0xb400_0000_0000_1008n, 0, START + 8)]]));
  expect(walker.walk(START, NODE)).toEqual({ nodes: [START, START + 8], end: 'complete' });
  expect(walker.walk(START + 16, NODE)).toEqual({ nodes: [START + 16], end: 'loop' });
});

test.each([
  ['by the frame that holds it', [1010, 1100, 1250], [0, 1, 2]],
  ['in the red zone of a leaf', [900], [0]],
  ['off the stack, with its caller', [5, 1010, 7, 1250], [0, 0, 2, 2]],
  ['past a cut native stack', [1010, 9000], [0, 4]],
  ['never outside its caller', [1250, 1100], [1, 1]],
])('a shadow frame is placed %s', (_, addresses, hosts) => {
  expect([...hostsOf(addresses, [1000, 1100, 1200, 1300], () => false)]).toEqual(hosts);
});

test('the gap between a signal’s stack and the interrupted one belongs to no frame', () => {
  expect([...hostsOf([3000, 5010], [1000, 1100, 5000, 5100], (frame) => frame === 1)]).toEqual([2, 2]);
});
