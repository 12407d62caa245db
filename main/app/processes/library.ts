import type { BirpcReturn } from 'birpc';
import { type Callable, forkCallable, kill } from './fork.ts';
import type { LibraryFunctions } from './messages.ts';

let running: Callable<LibraryFunctions> | null = null;
let calls = 0;

/** Calls that overlap share one process, and are answered in order. It ends with the last of them. */
export async function inLibrary<Result>(
  work: (library: BirpcReturn<LibraryFunctions>) => Promise<Result>,
): Promise<Result> {
  running ??= forkCallable<LibraryFunctions>('library-process.js', 'Stillframe library');
  const { child, functions } = running;
  calls++;
  try {
    return await work(functions);
  } finally {
    if (--calls === 0) {
      running = null;
      kill(child);
    }
  }
}

/** Clears away what a process left half written when it ended. */
export function sweepLibrary(): void {
  // The next analysis sweeps too, and says what is wrong with the library.
  inLibrary((library) => library.sweepLibrary()).catch(() => {});
}
