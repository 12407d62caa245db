import type { BirpcReturn } from 'birpc';
import { type Callable, forkCallable, kill } from './fork.ts';
import { sweepLibrary } from './library.ts';
import type { TaskFunctions } from './messages.ts';

interface Running extends Callable<TaskFunctions> {
  key: string;
  calls: number;
}

const STOPPED = new Error('It was cancelled.');

/** Runs tasks in a process that is started when needed, and kept for what it has cached. */
export class TaskRunner {
  readonly #name: string;
  #running: Running | null = null;

  constructor(name: string) {
    this.#name = name;
  }

  /** Null if it is cancelled. The process is replaced when `stageCount` changes, since its caches are then behind. */
  async run<Result>(
    { tracePath, stageCount }: { tracePath: string; stageCount: number },
    task: (functions: BirpcReturn<TaskFunctions>) => Promise<Result>,
  ): Promise<Result | null> {
    const key = `${stageCount} ${tracePath}`;
    if (this.#running?.key !== key || this.#running.calls > 0) this.stop();
    const running = (this.#running ??= this.#start(key, tracePath));
    running.calls++;
    try {
      return await task(running.functions);
    } catch (error) {
      if (error === STOPPED) return null;
      throw error;
    } finally {
      running.calls--;
    }
  }

  stop(): void {
    const running = this.#running;
    if (!running) return;
    this.#running = null;
    if (running.calls > 0) running.child.once('exit', sweepLibrary);
    void running.functions.$rejectPendingCalls(({ reject }) => reject(STOPPED));
    kill(running.child);
  }

  #start(key: string, tracePath: string): Running {
    const { child, functions } = forkCallable<TaskFunctions>('task-process.js', this.#name, [tracePath]);
    child.once('exit', () => {
      if (this.#running?.child !== child) return;
      this.#running = null;
      sweepLibrary();
    });
    return { key, child, functions, calls: 0 };
  }
}
