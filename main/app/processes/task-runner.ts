import { type BirpcReturn, createBirpc } from 'birpc';
import type { UtilityProcess } from 'electron';
import type { TaskFunctions } from './messages.ts';
import { fork, kill, startIngest } from './supervise.ts';

interface Running {
  key: string;
  child: UtilityProcess;
  functions: BirpcReturn<TaskFunctions>;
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
    if (running.calls > 0) running.child.once('exit', () => startIngest(null, () => {}));
    void running.functions.$rejectPendingCalls(({ reject }) => reject(STOPPED));
    kill(running.child);
  }

  #start(key: string, tracePath: string): Running {
    const child = fork('task-process.js', this.#name, [tracePath]);
    const functions = createBirpc<TaskFunctions>(
      {},
      {
        post: (message) => child.postMessage(message),
        on: (listener) => void child.on('message', listener),
        timeout: -1,
      },
    );
    child.once('exit', (code) => {
      if (this.#running?.child === child) this.#running = null;
      const failure = new Error(
        `It stopped unexpectedly (exit code ${code}). The machine may be short of memory.`,
      );
      void functions.$rejectPendingCalls(({ reject }) => reject(failure));
    });
    return { key, child, functions, calls: 0 };
  }
}
