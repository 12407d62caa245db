import { once } from 'node:events';
import { join } from 'node:path';
import { Worker } from 'node:worker_threads';
import { TARGETS } from './targets.ts';

export interface Case {
  target: string;
  /** Seeds the damage. */
  number: number;
}
export type Outcome = 'read' | 'warned' | 'refused' | { fault: string };

/** Counted in processor time, so that a busy machine makes no difference. */
const HANG_SECONDS = 15;
const MAX_HEAP_MB = 1024;

export function cpuSeconds(): number {
  const { user, system } = process.cpuUsage();
  return (user + system) / 1e6;
}

/** A target's share of `runs` cases, numbered from `first`. */
export const casesOf = (target: string, first: number, runs: number): Case[] =>
  Array.from({ length: Math.ceil(runs * (TARGETS[target].share ?? 1)) }, (_, at) => ({
    target,
    number: first + at,
  }));

/** Runs cases in `folder`, one at a time. The damaged file of each target's last case stays there. */
export class Fuzzer {
  private readonly folder: string;
  private worker?: Worker;

  constructor(folder: string) {
    this.folder = folder;
  }

  async run(order: Case): Promise<Outcome> {
    const worker = (this.worker ??= new Worker(join(import.meta.dirname, 'worker.ts'), {
      workerData: this.folder,
      resourceLimits: { maxOldGenerationSizeMb: MAX_HEAP_MB, stackSizeMb: 1 },
    }));
    const [start, hung] = [cpuSeconds(), new AbortController()];
    const watch = setInterval(() => cpuSeconds() - start > HANG_SECONDS && hung.abort(), 500);
    try {
      worker.postMessage(order);
      return (await once(worker, 'message', { signal: hung.signal }))[0];
    } catch (error) {
      await this.stop();
      return { fault: hung.signal.aborted ? 'It hangs.' : String(error.stack) };
    } finally {
      clearInterval(watch);
    }
  }

  async stop(): Promise<void> {
    await this.worker?.terminate();
    this.worker = undefined;
  }
}
