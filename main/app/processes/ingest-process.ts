// A utility process that analyses one snapshot, or groups the dumps of a folder. Cancel simply ends it.
import { flushCompileCache } from 'node:module';
import { InputError } from '../../../shared/input/problems.ts';
import { ingest } from '../../engine/ingest.ts';
import type { IngestOrder, IngestReport } from './messages.ts';

function report(message: IngestReport): void {
  process.parentPort.postMessage(message);
}

async function groupDumps({ request }: IngestOrder): Promise<void> {
  const { triage } = await import('../../engine/triage/triage.ts');
  const found = await triage([request.file], request, (progress) => report({ kind: 'progress', progress }));
  report({ kind: 'triage', triage: found });
}

async function carryOut(order: IngestOrder): Promise<void> {
  if (order.isTriage) return await groupDumps(order);
  await ingest(order.request, {
    through: order.through,
    onProgress: (progress) => report({ kind: 'progress', progress }),
    onStage: (tracePath, stage, identity) => report({ kind: 'stage', tracePath, stage, identity }),
  });
}

function reportFailure(error: unknown): void {
  if (error instanceof InputError) {
    report({ kind: 'failed', problem: { message: error.message, remedy: error.remedy } });
  } else {
    console.error(error);
    report({ kind: 'failed', problem: { message: `The analysis failed unexpectedly: ${String(error)}` } });
  }
}

// It would be written at exit, but this process is always killed.
flushCompileCache();
process.on('unhandledRejection', reportFailure);
process.parentPort.once('message', ({ data }) => {
  carryOut(data as IngestOrder).then(() => report({ kind: 'done' }), reportFailure);
});
