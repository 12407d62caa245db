import type { Crash, Frame, LoadedModule, Thread } from '../../shared/contract.ts';
import type { Problem } from '../../shared/problems.ts';
import type { IntList } from './columns.ts';
import { PairIndex } from './interning.ts';

export type FrameRecord = Omit<Frame, 'frame' | 'repeat'>;

export const NO_STACK = -1;

export interface ThreadRecord extends Omit<Thread, 'thread'> {
  /** An index into `Stacks`, or `NO_STACK`. Equal stacks have equal indexes. */
  stack: number;
  /** Of its object in the heap, or 0. */
  address: number;
  /** One of the runtime's own threads, with nothing of the program's to do. */
  idle: boolean;
}

export interface CrashRecord extends Omit<Crash, 'thread' | 'frame'> {
  /** Indexes into the dump's threads and frames. */
  thread: number | null;
  frame: number | null;
}

/** A stack is its innermost run of equal frames and the stack outside that, which always comes earlier. */
export interface Stacks {
  parent: Int32Array;
  frame: Int32Array;
  repeat: Int32Array;
}

export interface ThreadDump {
  frames: FrameRecord[];
  stacks: Stacks;
  threads: ThreadRecord[];
  crash: CrashRecord | null;
  modules: LoadedModule[];
  warnings: Problem[];
}

export class StackBuilder {
  private readonly runs = new PairIndex();
  private readonly stacks = new PairIndex();

  /** Takes frames innermost first. */
  intern(frames: IntList): number {
    let stack = NO_STACK;
    for (let end = frames.length; end > 0;) {
      const frame = frames.values[end - 1];
      let start = end - 1;
      while (start > 0 && frames.values[start - 1] === frame) start--;
      stack = this.stacks.intern(stack, this.runs.intern(frame, end - start));
      end = start;
    }
    return stack;
  }

  build(): Stacks {
    const runs = this.stacks.seconds.toColumn();
    return {
      parent: this.stacks.firsts.toColumn(),
      frame: runs.map((run) => this.runs.firsts.values[run]),
      repeat: runs.map((run) => this.runs.seconds.values[run]),
    };
  }
}
