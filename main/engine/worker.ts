// A worker thread. It carries out one task, and ends.
import { parentPort, workerData } from 'node:worker_threads';
import { buffersIn, failureOf, type Order, type Report } from '../parallel/messages.ts';
import type { Task } from '../parallel/workers.ts';

/** By name. A worker loads only the code of its own task. */
const TASKS: Record<string, () => Promise<Task<never, unknown>>> = {
  naming: async () => (await import('../formats/perf/naming-task.ts')).NAMING_TASK,
  unwinding: async () => (await import('../formats/perf/unwinding-task.ts')).UNWINDING_TASK,
  stage: async () => (await import('./stages/stage-task.ts')).STAGE_TASK,
  'hprof-objects': async () => (await import('../formats/hprof/objects.ts')).OBJECTS_TASK,
  'v8-edges': async () => (await import('../formats/v8-heap/sections.ts')).EDGES_TASK,
  'v8-sizes': async () => (await import('../formats/v8-heap/sizes.ts')).SIZES_TASK,
  'v8-retention': async () => (await import('../formats/v8-heap/retention.ts')).RETENTION_TASK,
};

const report = (message: Report, transfer: ArrayBuffer[] = []): void =>
  parentPort?.postMessage(message, transfer);

async function carryOut({ task, input }: Order): Promise<void> {
  const output = (await TASKS[task]()).run(input as never, (progress) => report({ progress }));
  report({ output }, [...buffersIn(output)]);
}

carryOut(workerData as Order).catch((error: unknown) => report({ failure: failureOf(error) }));
