// Looks up names and lines on a worker, while the samples are still being unwound.
import { DebugInfo, type DebugSearch, type SourceFrame } from '../../debuginfo/debug-info.ts';
import { Elf } from '../../debuginfo/elf.ts';
import { InputFile } from '../../io/input-file.ts';
import type { Task } from '../../parallel/workers.ts';
import { type AddressRange, rangeAt } from '../../target/module.ts';
import { AddressQueue, type SharedQueue } from './address-queue.ts';

export interface QueuedModule extends AddressRange {
  bias: number;
  /** Where it can be read, and where the user knows it to be. */
  file: string;
  path: string;
  search: DebugSearch;
  /** Those with most to read are taken first. */
  bytes: number;
}

export interface NamedModule {
  module: number;
  addresses: number[];
  frames: SourceFrame[][];
  notes: string[];
}

/** Takes another module only when it has named all that is known of those that it has. */
function nameQueued(
  queue: AddressQueue,
  modules: QueuedModule[],
  opened: { close(): void }[],
): NamedModule[] {
  const all = modules.map((module, index) => ({ ...module, index, waiting: [] as number[] }));
  let others = all.toSorted((a, b) => b.bytes - a.bytes);
  const taken: {
    module: (typeof all)[number];
    debug: DebugInfo;
    addresses: number[];
    frames: SourceFrame[][];
  }[] = [];
  for (;;) {
    const { isClosed } = queue;
    for (const address of queue.take()) rangeAt(all, address)?.waiting.push(address);
    const busy = taken.find(({ module }) => module.waiting.length > 0);
    const next = others.find(({ waiting }) => waiting.length > 0);
    if (busy) {
      const { module, debug, addresses, frames } = busy;
      for (const address of module.waiting.splice(0)) {
        addresses.push(address);
        frames.push(debug.framesAt(address - module.bias));
      }
    } else if (next) {
      others = others.filter((module) => module !== next);
      if (!queue.claim(next.index)) continue;
      const file = new InputFile(next.file);
      opened.push(file);
      const debug = new DebugInfo(new Elf(file), next.path, next.search);
      opened.push(debug);
      taken.push({ module: next, debug, addresses: [], frames: [] });
    } else if (isClosed) break;
    else queue.wait();
  }
  return taken.map(({ module, debug, addresses, frames }) => ({
    module: module.index,
    addresses,
    frames,
    notes: debug.notes.list(),
  }));
}

export const NAMING_TASK: Task<{ queue: SharedQueue; modules: QueuedModule[] }, NamedModule[]> = {
  name: 'naming',
  run({ queue, modules }) {
    const opened: { close(): void }[] = [];
    try {
      return nameQueued(new AddressQueue(queue), modules, opened);
    } finally {
      for (const one of opened) one.close();
    }
  },
};
