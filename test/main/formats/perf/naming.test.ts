import { expect, test } from 'vitest';
import { ingest } from '../../../../main/engine/ingest.ts';
import { WORKER_ENTRY } from '../../../../main/engine/machine-workers.ts';
import { Workers } from '../../../../main/parallel/workers.ts';
import { TraceFile } from '../../../../main/store/trace-file.ts';
import { perfFixture } from '../../../fixtures/perf.ts';
import { scratch } from '../../../fixtures/unpacked.ts';

/** A fixture is named before a worker has started, so this gives every module to the workers. */
class ClaimingWorkers extends Workers {
  override async run(task, { queue, modules }) {
    queue.claims.fill(1);
    const claims = new Int32Array(new SharedArrayBuffer(queue.claims.byteLength));
    const named = await super.run<object, unknown[]>(task, { queue: { ...queue, claims }, modules });
    expect(named).not.toEqual([]);
    return named as never;
  }
}

test('a worker gives the same frames and modules as the thread that unwinds', async () => {
  const { request } = perfFixture('dwarf');
  async function namedBy(workers: Workers) {
    process.env.STILLFRAME_HOME = scratch().folder;
    const trace = new TraceFile(
      await ingest(request, { through: 'threads', workers: () => workers }),
      'existing',
    );
    const rows = [trace.rows('frames'), trace.rows('modules')];
    trace.close();
    return rows;
  }
  expect(await namedBy(new ClaimingWorkers(2, WORKER_ENTRY, true))).toEqual(await namedBy(new Workers()));
});
