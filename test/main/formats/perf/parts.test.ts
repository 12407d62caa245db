// However a recording is divided among workers, it gives what one thread finds in the undivided one.
import { expect, test } from 'vitest';
import { WORKER_ENTRY } from '../../../../main/engine/machine-workers.ts';
import { open } from '../../../../main/formats/perf/open.ts';
import { InputFile } from '../../../../main/io/input-file.ts';
import { Workers } from '../../../../main/parallel/workers.ts';
import type { OpenRequest } from '../../../../shared/input/ingest.ts';
import { perfFixture } from '../../../fixtures/perf.ts';

const FINISHED_ROUND = 68;
const PIPED_HEADER_BYTES = 16;
const FILLER_BYTES = 2 ** 15;

/** With records that say nothing between its own, so that it is long enough to divide. */
function padded(data: Buffer): Buffer {
  const word = (at: number) => Number(data.readBigUInt64LE(at));
  const isPiped = word(8) === PIPED_HEADER_BYTES;
  const [start, end] = isPiped ? [PIPED_HEADER_BYTES, data.length] : [word(40), word(40) + word(48)];
  const filler = Buffer.alloc(FILLER_BYTES);
  filler.writeUInt32LE(FINISHED_ROUND);
  filler.writeUInt16LE(FILLER_BYTES, 6);
  const records: Buffer[] = [];
  for (let at = start; at < end; at += data.readUInt16LE(at + 6))
    records.push(data.subarray(at, at + data.readUInt16LE(at + 6)), filler, filler);
  const longer = Buffer.concat([data.subarray(0, start), ...records, data.subarray(end)]);
  if (isPiped) return longer;
  const growth = longer.length - data.length;
  const grow = (at: number) => longer.writeBigUInt64LE(longer.readBigUInt64LE(at) + BigInt(growth), at);
  grow(48);
  // Each feature has its offset and size in a table after the records.
  const featureCount = [...data.subarray(72, 104)].flatMap(
    (bits) => bits.toString(2).match(/1/g) ?? [],
  ).length;
  for (let feature = 0; feature < featureCount; feature++) grow(end + growth + 16 * feature);
  return longer;
}

class CountingWorkers extends Workers {
  unwinders = 0;

  override run(task, input, options) {
    if (task.name === 'unwinding') this.unwinders++;
    return super.run(task, input, options) as never;
  }
}

async function dumpOf(request: OpenRequest, workers: Workers) {
  const file = new InputFile(request.file);
  const snapshot = open({ request, file, exe: undefined, cachedOnDisk: (_, create) => create() });
  try {
    return await snapshot.readThreads!(() => {}, workers);
  } finally {
    await workers.close();
    snapshot.close();
    file.close();
  }
}

test.each([
  ['dwarf', 2, 1],
  ['dwarf', 8, 7],
  ['fp', 2, 1],
  ['events', 2, 1],
  ['group', 2, 1],
  ['piped', 2, 1],
  ['packed', 2, 0],
])('%s on %i threads', async (name, count, unwinders) => {
  const { request, data, write } = perfFixture(name);
  const expected = await dumpOf(request, new Workers());
  write('perf.data', padded(data));
  const workers = new CountingWorkers(count, WORKER_ENTRY, true);
  expect(await dumpOf(request, workers)).toEqual(expected);
  expect(workers.unwinders).toBe(unwinders);
});
