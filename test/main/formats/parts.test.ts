// However a heap is divided among workers, the answer or the refusal is the same.
import { describe, expect, test } from 'vitest';
import { WORKER_ENTRY } from '../../../main/engine/machine-workers.ts';
import { InputFile } from '../../../main/io/input-file.ts';
import { buffersIn } from '../../../main/parallel/messages.ts';
import { Workers } from '../../../main/parallel/workers.ts';
import { InputError } from '../../../shared/input/problems.ts';
import { BYTE, HprofWriter } from '../../fixtures/hprof/writer.ts';
import { scratch, unpacked } from '../../fixtures/unpacked.ts';
import { snapshotOf } from '../../fixtures/v8/writer.ts';
import { importers } from './importers.ts';

/** Data crosses as it does to a worker and back, but no thread starts, so thousands of files can be tried. */
class ThreadlessWorkers extends Workers {
  override async run(task, input, { transfer } = {} as { transfer?: ArrayBuffer[] }) {
    const output = task.run(structuredClone(input, { transfer }), () => {});
    return structuredClone(output, { transfer: [...buffersIn(output)] });
  }
}

async function outcomeOf(format: string, path: string, workers: Workers): Promise<string> {
  const file = new InputFile(path);
  try {
    const heap = await importers[format].open({ file, request: {} }).readHeap(() => {}, workers);
    return JSON.stringify(heap, (_, value) => (ArrayBuffer.isView(value) ? String(value) : value));
  } catch (error) {
    if (error instanceof InputError) return error.message;
    throw error;
  } finally {
    file.close();
  }
}

function v8Snapshot(order: string[]): Buffer {
  const snapshot = snapshotOf(JSON.parse(unpacked('v8/devtools.json').toString())[0].nodes);
  return Buffer.from(JSON.stringify(Object.fromEntries(order.map((key) => [key, snapshot[key]]))));
}

/** Pairs, arrays and garbage, whose references cross every boundary. */
function javaDump(base: bigint): Buffer {
  const [writer, PAIR] = [new HprofWriter(8), 0x1000];
  const id = (index: number) => base + BigInt(0x2000 + 0x100 * (index % 13));
  const objects = Array.from({ length: 12 }, (_, at) =>
    at % 4 === 3
      ? writer.arrayHead(id(at), BYTE, 0)
      : at % 4 === 2
        ? writer.objectArray(id(at), [id(at + 5), 0, id(at + 7)])
        : writer.instance(id(at), PAIR, [id(at + 2), id(at * 5)]),
  );
  const start = [writer.basics(), writer.classDump(PAIR, 'Pair', ['left', 'right']), writer.root(id(0))];
  return writer.file([Buffer.concat([...start, ...objects.slice(0, 5)]), Buffer.concat(objects.slice(5))]);
}

describe.each([
  ['a V8 snapshot', 'v8-heap', v8Snapshot(['snapshot', 'nodes', 'edges', 'strings']), '],x9'],
  ['a reordered V8 snapshot', 'v8-heap', v8Snapshot(['strings', 'edges', 'snapshot', 'nodes']), '["-0'],
  ['a Java dump', 'hprof', javaDump(0n), '\x00\x21\xff'],
  ['a Java dump with very high ids', 'hprof', javaDump(0xb400_0071_0000_0000n), '\x01\x22\x80'],
])('%s', (_, format, whole, wrongBytes) => {
  async function expectSame(bytes: Buffer, workers: Workers, what: string) {
    const path = scratch().write('dump', bytes);
    expect(await outcomeOf(format, path, workers), what).toBe(await outcomeOf(format, path, new Workers()));
  }
  const divided = (count: number) => new ThreadlessWorkers(count, '', true);
  const places = [...whole.keys()].filter((at) => at % 3 === 1);

  test('is read the same in any number of parts', async () => {
    for (let count = 2; count <= 14; count++) await expectSame(whole, divided(count), `${count} parts`);
  });

  test('is read the same wherever it is cut', async () => {
    for (const at of places) await expectSame(whole.subarray(0, at), divided(2 + (at % 7)), `cut at ${at}`);
  });

  test('is read or refused the same wherever a byte is wrong', async () => {
    for (const [index, at] of places.entries()) {
      const bytes = Buffer.from(whole).fill(wrongBytes.charCodeAt(index % wrongBytes.length), at, at + 1);
      await expectSame(bytes, divided(2 + (at % 7)), `byte ${at}`);
    }
  });

  test('is read the same by real threads when it is cut', async () => {
    await expectSame(whole.subarray(0, -40), new Workers(3, WORKER_ENTRY, true), 'cut');
  });
});
