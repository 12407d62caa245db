import type { ValueSearchState } from '../../shared/contract.ts';
import type { Trace } from '../trace/trace.svelte.ts';
import { messageOf } from '../ui/answer.svelte.ts';

/** A search by value. It runs in a process of its own, so that no other query waits for it. */
export class ValueSearch {
  status: 'idle' | 'running' | 'done' | 'cancelled' = $state('idle');
  found: ValueSearchState | null = $state.raw(null);
  error: string | null = $state(null);
  readonly #trace: Trace;
  #run = 0;

  constructor(trace: Trace) {
    this.#trace = trace;
  }

  async start(text: string): Promise<void> {
    this.reset();
    const [run, { commands, tab }] = [this.#run, this.#trace];
    this.status = 'running';
    try {
      while (this.found?.fraction !== 1) {
        const found = await commands.searchValues(tab.id, text);
        if (run !== this.#run) return;
        if (!found) return this.cancel();
        this.found = found;
      }
    } catch (error) {
      if (run !== this.#run) return;
      this.error = messageOf(error);
    }
    this.#stop('done');
  }

  /** The hits so far stay. */
  cancel(): void {
    this.#stop('cancelled');
  }

  reset(): void {
    this.#stop('idle');
    this.found = this.error = null;
  }

  /** Ending the process also frees the columns that it has read. */
  #stop(status: ValueSearch['status']): void {
    if (this.status === 'running') void this.#trace.commands.cancelValueSearch(this.#trace.tab.id);
    this.#run++;
    this.status = status;
  }
}
