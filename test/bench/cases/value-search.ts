// A search by value of an analysed heap, against the census of that heap.
import assert from 'node:assert/strict';
import { bigCore } from '../big-heap.ts';
import { ask, bigInput, medians, type Trial } from '../harness.ts';
import { memoryRow, timeRow } from '../rows.ts';

/** Each program numbers its customers or orders, so some of their texts have this. */
const TEXT = '77777';

const trial = (input: string, find: () => Promise<string> | string, target?: number): Trial => ({
  input,
  isHeadline: target !== undefined,
  async *rows() {
    const file = await find();
    const search = () =>
      ask(['objects', file, '--containing', TEXT], ({ objects }) =>
        assert.equal(objects[0].match.text, TEXT),
      );
    const { census, again } = await medians(async () => ({
      // This view needs the census and no later stage.
      census: await ask(['sql', file, 'SELECT count(*) FROM memory'], ({ rows }) => assert.ok(rows)),
      first: await search(),
      again: await search(),
    }));
    const { seconds } = census;
    yield timeRow(
      'Search by value',
      again.seconds,
      target ? ['its census', seconds, target] : ['its census', seconds],
    );
    yield memoryRow('Search by value: peak memory', again.totalBytes);
  },
});

export default [
  trial('ghc-20.core', async () => (await bigCore(20)).file, 1),
  trial('java-5m.hprof', () => bigInput('hprof', 'java-5m.hprof')),
  trial('v8-6m.heapsnapshot', () => bigInput('v8', 'v8-6m.heapsnapshot')),
];
