// Puts the frames that runtimes keep for themselves among the native ones.
import { InputError, type Problem } from '../../../../shared/input/problems.ts';
import { IntList } from '../../../models/columns.ts';
import type { FrameRecord } from '../../../models/stacks.ts';
import type { NativeThread } from '../../../target/target.ts';
import { hostsOf } from '../../../unwind/shadow/placement.ts';
import type { Cut, ShadowStack } from '../../../unwind/shadow/stack.ts';
import type { NamedModels } from './dump.ts';
import type { NativeStack } from './native-stacks.ts';
import type { SymbolicatedFrames } from './symbolicate.ts';

export class ShadowFrames {
  readonly warnings: Problem[] = [];
  private readonly stacks: Map<NativeThread, ShadowStack[]>;
  private readonly frames: FrameRecord[];
  private readonly numbers = new Map<FrameRecord, number>();

  /** Adds to `frames`. */
  constructor(runtimes: NamedModels[], moduleNames: string[], frames: FrameRecord[]) {
    const warn = (message: string): void => void this.warnings.push({ message });
    const stacks = runtimes.flatMap((runtime) => {
      try {
        return runtime.readShadowStacks?.({ moduleNames, warn }) ?? [];
      } catch (error) {
        if (!(error instanceof InputError)) throw error;
        warn(`${runtime.name} frames are not shown: ${error.message}`);
        return [];
      }
    });
    this.stacks = Map.groupBy(stacks, ({ thread }) => thread);
    this.frames = frames;
  }

  cutOf({ thread }: NativeStack): Cut | null {
    return this.stacks.get(thread)?.find(({ cut }) => cut)?.cut ?? null;
  }

  /** What a runtime says of the thread as a whole. Of several interpreters, the one that it is in has frames. */
  ownOf({ thread }: NativeStack): ShadowStack | undefined {
    const stacks = this.stacks.get(thread)?.filter(({ address }) => address);
    return stacks?.find(({ frames }) => frames.length > 0) ?? stacks?.at(0);
  }

  /** All of a thread's frames, innermost first. Each shadow frame comes before the native one that ran it. */
  framesOf(stack: NativeStack, native: SymbolicatedFrames): IntList {
    const { thread, rawFrames } = stack;
    const own = this.stacks.get(thread);
    if (!own) return native.framesOf(rawFrames);
    const stackPointers = stack.stackPointers();
    const isSignal = (frame: number): boolean => native.rawFrames[rawFrames[frame]].isSignal;
    const placed = own.flatMap(({ frames }) => {
      const addresses = frames.map(({ address }) => address);
      const hosts = hostsOf(addresses, stackPointers, isSignal);
      return frames.flatMap(({ record }, at) => (record ? [{ record, host: hosts[at] }] : []));
    });

    const merged = new IntList();
    let done = 0;
    const addNative = (end: number): void => {
      if (end === done) return;
      for (const frame of native.framesOf(rawFrames.subarray(done, end)).toColumn()) merged.push(frame);
      done = end;
    };
    for (const { record, host } of placed.sort((a, b) => a.host - b.host)) {
      addNative(host);
      merged.push(this.numberOf(record));
    }
    addNative(rawFrames.length);
    return merged;
  }

  private numberOf(record: FrameRecord): number {
    const number = this.numbers.get(record) ?? this.frames.push(record) - 1;
    this.numbers.set(record, number);
    return number;
  }
}
