import { availableParallelism } from 'node:os';
import { extname, join } from 'node:path';
import { Workers } from '../parallel/workers.ts';

/** Its source, or its bundle. */
export const WORKER_ENTRY = join(import.meta.dirname, `worker${extname(import.meta.filename)}`);

/** One for each core, unless `STILLFRAME_WORKERS` says how many. */
export function machineWorkers(): Workers {
  const wanted = Math.floor(Number(process.env.STILLFRAME_WORKERS));
  return new Workers(wanted >= 1 ? wanted : availableParallelism(), WORKER_ENTRY);
}
