// An allocation sample weighs all that its thread allocated since the one before, even if the recording began later.
import { formatBytes, plural } from '../../../shared/text/format.ts';
import type { Chunk } from './chunks.ts';
import { FieldReader, typeNamed, typeOfField } from './metadata.ts';
import type { Key } from './reader.ts';

export interface Allocation {
  ticks: number;
  time: number;
  thread: number;
  weight: number;
  stack: number;
  ending: number;
}

const CARRIERS = 'CarrierThreads';

/** Holds back the samples that may reach back before the recording, until it is known which do. */
export class FirstAllocations {
  private readonly keep: (sample: Allocation) => void;
  private readonly firsts = new Map<Key, Allocation>();
  private readonly started = new Set<Key>();
  private readonly carriers = new Set<Key>();
  private virtual: Allocation[] = [];
  private readonly leftOut = { samples: 0, bytes: 0 };

  constructor(keep: (sample: Allocation) => void) {
    this.keep = keep;
  }

  /** Samples come in any order. `thread` is null for a virtual one, whose bytes are counted by its carrier. */
  add(thread: Key | null, sample: Allocation): void {
    if (thread === null) return void this.virtual.push(sample);
    const first = this.firsts.get(thread);
    if (first && first.ticks <= sample.ticks) return this.keep(sample);
    if (first) this.keep(first);
    this.firsts.set(thread, sample);
  }

  addStart(thread: Key, parent: Key): void {
    // The main thread, and one that native code attaches, ran before they were announced.
    if (parent !== 0 && parent !== thread) this.started.add(thread);
  }

  /** Notes the chunk's carriers, and gives what reads the starts of its threads. */
  readers({ types, reader, constants }: Chunk): [number, () => void][] {
    const type = typeNamed(types, 'jdk.ThreadStart');
    if (!type) return [];
    const threadType = typeOfField(type, 'thread');
    for (const key of constants.keys(threadType))
      if (constants.textOf(constants.child(constants.get(threadType, key), 'group'), 'name') === CARRIERS)
        this.carriers.add(key);
    const fields = new FieldReader(type, ['thread', 'parentThread']);
    const read = (): void => {
      fields.read(reader);
      if (reader.at <= reader.end) this.addStart(fields.values[0], fields.values[1]);
    };
    return [[type.id, read]];
  }

  /** At the end of a row of chunks without gaps. */
  settle(): void {
    const { firsts, started, carriers, leftOut } = this;
    const decide = (sample: Allocation, isWithin: boolean): void => {
      if (isWithin) return this.keep(sample);
      leftOut.samples++;
      leftOut.bytes += sample.weight;
    };
    for (const [thread, sample] of firsts) decide(sample, started.has(thread));
    // A sample does not name its carrier. Each older carrier has one first, and none outweighs the heaviest.
    const older = carriers.difference(started).size;
    if (older > 0) this.virtual.sort((a, b) => b.weight - a.weight);
    this.virtual.forEach((sample, rank) => decide(sample, rank >= older));
    for (const known of [firsts, started, carriers]) known.clear();
    this.virtual = [];
  }

  get warning(): string | null {
    const { samples, bytes } = this.leftOut;
    if (samples === 0) return null;
    return `Allocated bytes leaves out ${formatBytes(bytes)} in ${plural(samples, 'sample')}, which the JDK’s own totals include: a thread’s first sample can also weigh what it allocated before the recording began.`;
  }
}
