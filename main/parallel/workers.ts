// Runs tasks on other cores. Each task has a thread of its own, since a thread that ends frees all its memory.
import type { Worker } from 'node:worker_threads';
import type { ReportProgress } from '../../shared/input/ingest.ts';
import { errorOf, type Order, type Report } from './messages.ts';

/** Its input and output must be plain data. `main/engine/worker.ts` lists every task by its name. */
export interface Task<Input, Output> {
  name: string;
  run(input: Input, onProgress: ReportProgress): Output;
}

export interface RunOptions {
  /** Buffers of the input that the caller gives up, so that they are not copied. */
  transfer?: ArrayBuffer[];
  onProgress?: ReportProgress;
}

export class Workers {
  /** How many threads can work at once. With 1, no worker is started. */
  readonly count: number;
  private readonly entry: string;
  private readonly ignoresSize: boolean;
  private readonly running = new Set<Worker>();
  private readonly waiting: (() => void)[] = [];
  private busy = 0;
  private isClosed = false;

  /** `ignoresSize` is for tests, whose inputs are small. */
  constructor(count = 1, entry = '', ignoresSize = false) {
    this.count = count;
    this.entry = entry;
    this.ignoresSize = ignoresSize;
  }

  /** Into how many parts to divide some work. A part must have `least` of it to be worth starting a thread for. */
  partsFor(amount: number, least: number): number {
    return Math.max(1, Math.min(this.count, Math.floor(this.ignoresSize ? amount : amount / least)));
  }

  /** If a core is free, the task has started by the time that this returns. The typed arrays of its output are moved. */
  async run<Input, Output>(
    task: Task<Input, Output>,
    input: Input,
    options: RunOptions = {},
  ): Promise<Output> {
    if (this.count === 1) return task.run(input, options.onProgress ?? (() => {}));
    if (this.busy === this.count) await new Promise<void>((resolve) => this.waiting.push(resolve));
    else this.busy++;
    try {
      return (await this.start({ task: task.name, input }, options)) as Output;
    } finally {
      const next = this.waiting.shift();
      if (next) next();
      else this.busy--;
    }
  }

  /** The outputs in the order of the inputs. This thread does the first, while workers do the others. */
  async map<Input, Output>(
    task: Task<Input, Output>,
    inputs: Input[],
    onProgress: ReportProgress = () => {},
  ): Promise<Output[]> {
    const others = Promise.allSettled(inputs.slice(1).map((input) => this.run(task, input)));
    const first = inputs.slice(0, 1).map((input) => task.run(input, onProgress));
    // The first part's error counts, whichever thread meets its own first.
    return first.concat(
      (await others).map((settled) => {
        if (settled.status === 'rejected') throw settled.reason;
        return settled.value;
      }),
    );
  }

  /** Ends whatever is running, and starts nothing more. */
  async close(): Promise<void> {
    this.isClosed = true;
    await Promise.all(Array.from(this.running, (worker) => worker.terminate()));
  }

  private start(order: Order, { transfer, onProgress }: RunOptions): Promise<unknown> {
    if (this.isClosed) return Promise.reject(new Error('The analysis has ended.'));
    // Loaded only now, since small inputs never need it.
    const { Worker } = process.getBuiltinModule('node:worker_threads');
    const worker = new Worker(this.entry, { workerData: order, transferList: transfer });
    this.running.add(worker);
    return new Promise((resolve, reject) => {
      worker.on('message', (report: Report) => {
        if ('progress' in report) onProgress?.(report.progress);
        else if ('output' in report) resolve(report.output);
        else reject(errorOf(report.failure));
      });
      worker.on('error', reject).on('exit', () => {
        this.running.delete(worker);
        reject(new Error('A worker stopped unexpectedly.'));
      });
    });
  }
}
