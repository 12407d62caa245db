// Shares the look-up of names and lines among threads. One thread names all of a module, in the order in which its
// addresses were found, so its debug information is unpacked once and the names do not depend on who took it.
import type { SourceFrame } from '../../debuginfo/debug-info.ts';
import type { Workers } from '../../parallel/workers.ts';
import { rangeAt } from '../../target/module.ts';
import type { RawFrames } from '../../unwind/raw-frames.ts';
import type { Image } from '../common/process/image.ts';
import { AddressQueue, sharedQueue } from './address-queue.ts';
import { NAMING_TASK, type NamedModule, type QueuedModule } from './naming-task.ts';

/** A shorter recording is unwound before a worker has started. */
const LEAST_RECORDING_BYTES = 2 * 2 ** 20;
/** On two cores, the second is busy compiling for most of the first second. */
const LEAST_ON_TWO_CORES = 256 * 2 ** 20;
/** Less than this is named in the time that a worker takes to start. */
const LEAST_MODULE_BYTES = 4 * 2 ** 20;
/** Waking a worker for every new address would slow the unwinding. */
const BATCH = 64;
/** This many addresses of one module reach into most of its debug information. */
const LEAST_TO_UNPACK = 16;

function queued({ module, debug, path, search, start, end, bias }: Image): QueuedModule[] {
  if (!module || !debug || path === null) return [];
  return [{ start, end, bias, file: module.file.path, path, search, bytes: debug.namingBytes() }];
}

interface Recording {
  bytes: number;
  /** Workers unwind parts of it. */
  isDivided: boolean;
}

function threadsFor({ bytes, isDivided }: Recording, workers: Workers): number {
  if (workers.count !== 2) return workers.partsFor(bytes, LEAST_RECORDING_BYTES);
  return isDivided ? 1 : workers.partsFor(bytes, LEAST_ON_TWO_CORES);
}

export class Naming {
  private readonly rawFrames: RawFrames;
  private readonly images: Image[];
  private readonly modules: QueuedModule[];
  private readonly addressOf = (rawFrame: number): number => this.rawFrames.at(rawFrame).lookupPc;
  private readonly queue: AddressQueue;
  private readonly outputs: Promise<NamedModule[]>[];
  /** Reads the queue to see which modules to unpack, if there are other cores but no naming workers. */
  private readonly watcher: AddressQueue | null;
  private readonly addressCounts = new Map<QueuedModule, number>();
  private readonly unpacking = new Map<QueuedModule, Promise<void> | undefined>();

  /** Starts the workers, which wait for addresses until `close`. */
  constructor(rawFrames: RawFrames, images: Image[], recording: Recording, workers: Workers) {
    this.rawFrames = rawFrames;
    this.images = images.filter(({ module }) => module);
    const modules = (this.modules = this.images.flatMap(queued));
    const queue = sharedQueue(modules.length);
    this.queue = new AddressQueue(queue);
    // A module cannot be divided, so a large one is still work for only one thread.
    const bytes = modules.reduce((sum, { bytes }) => sum + Math.min(bytes, LEAST_MODULE_BYTES), 0);
    const threads = Math.min(
      threadsFor(recording, workers),
      workers.partsFor(LEAST_MODULE_BYTES + bytes, LEAST_MODULE_BYTES),
    );
    this.outputs = Array.from({ length: threads - 1 }, () => workers.run(NAMING_TASK, { queue, modules }));
    // If unwinding fails, nobody waits for them.
    void Promise.allSettled(this.outputs);
    this.watcher = workers.count > 1 && threads === 1 ? new AddressQueue(queue) : null;
  }

  /** Hands on the frames that have been found since the last time, in whole batches. */
  update(): void {
    this.queue.extendTo(this.rawFrames.size - (this.rawFrames.size % BATCH), this.addressOf);
    this.unpackAhead();
  }

  close(): void {
    this.queue.extendTo(this.rawFrames.size, this.addressOf);
    this.queue.close();
  }

  /** By address. This thread takes the modules that no worker has, from the smallest up. */
  async finish(): Promise<Map<number, SourceFrame[]>> {
    const { images, modules, queue } = this;
    const named = new Map<number, SourceFrame[]>();
    const byModule = Map.groupBy(new AddressQueue(queue.shared).take(), (address) =>
      rangeAt(modules, address),
    );
    for (const [index, module] of [...modules.entries()].sort(([, a], [, b]) => a.bytes - b.bytes)) {
      const { debug } = images[index];
      if (!debug || !queue.claim(index)) continue;
      await this.unpacking.get(module);
      for (const address of byModule.get(module) ?? [])
        named.set(address, debug.framesAt(address - module.bias));
    }
    for (const { module, addresses, frames, notes } of (await Promise.all(this.outputs)).flat()) {
      addresses.forEach((address, at) => named.set(address, frames[at]));
      for (const note of notes) images[module].debug?.notes.add(note);
    }
    return named;
  }

  private unpackAhead(): void {
    const { images, modules, addressCounts } = this;
    for (const address of this.watcher?.take() ?? []) {
      const module = rangeAt(modules, address);
      if (!module) continue;
      const count = (addressCounts.get(module) ?? 0) + 1;
      addressCounts.set(module, count);
      if (count === LEAST_TO_UNPACK)
        this.unpacking.set(module, images[modules.indexOf(module)].debug?.unpackAhead());
    }
  }
}
