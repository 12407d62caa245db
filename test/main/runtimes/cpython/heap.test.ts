import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import * as fc from 'fast-check';
import { expect, test } from 'vitest';
import { scratch } from '../../../fixtures/unpacked.ts';
import { analysed } from '../../engine/traces.ts';
import { type Node, pythonWith } from './synthetic.ts';

function opened({ input, exe }) {
  const { folder } = scratch();
  const request = { file: join(folder, 'core'), exe: join(folder, 'exe') };
  writeFileSync(request.file, input);
  writeFileSync(request.exe, exe);
  return analysed(request);
}

const NODES = 60;
const rarely = fc.nat(7).map((value) => value === 7);
const node = fc.record({
  refersTo: fc.array(fc.nat(NODES - 1), { maxLength: 2 }),
  isGlobal: rarely,
  isOfC: rarely,
});

test('an object is alive if a global or C code leads to it, and else is garbage', async () => {
  await fc.assert(
    fc.asyncProperty(fc.array(node, { minLength: NODES, maxLength: NODES }), async (drawn) => {
      // An object without any reference would have been freed.
      const nodes: Node[] = drawn.map((one, at) => ({ ...one, refersTo: [...one.refersTo, at] }));
      const alive = new Set([...nodes.keys()].filter((at) => nodes[at].isGlobal || nodes[at].isOfC));
      for (const at of alive) for (const other of nodes[at].refersTo) alive.add(other);
      const { addresses, files } = pythonWith(nodes);
      const trace = await opened(files);
      const found = addresses.filter((address) => trace.findObject(`0x${address.toString(16)}`) !== null);
      expect(found).toEqual(addresses.filter((_, at) => alive.has(at)));
      // An instance has 48 bytes, and a list 56 and its items.
      const dead = nodes.filter((_, at) => !alive.has(at));
      expect(trace.info().memory.rows.find(({ kind }) => kind === 'garbage')?.bytes ?? 0).toBe(
        dead.reduce((sum, { refersTo }) => sum + 48 + 56 + 8 * refersTo.length, 0),
      );
    }),
    { seed: 1, numRuns: 3 },
  );
});

test('objects that do not fit their version are refused by name, and the rest still opens', async () => {
  const { warnings, threadCount } = (await opened(pythonWith([], 13).files)).info();
  expect(warnings.map(({ message }) => message).join()).toMatch(/objects are not shown: .* Python 3\.12\.0/);
  expect(threadCount).toBe(1);
});
