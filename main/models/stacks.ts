import type {
  Crash,
  Frame,
  FrameIndex,
  LoadedModule,
  StackIndex,
  Thread,
  ThreadIndex,
} from '../../shared/contract.ts';
import { LIMITS, withinLimit } from '../../shared/input/limits.ts';
import type { Problem } from '../../shared/input/problems.ts';
import { IntList } from './columns.ts';
import { PairIndex } from './interning.ts';
import type { Samples } from './samples.ts';
import type { EmbeddedSource } from './source-maps.ts';
import type { LockWait } from './waits.ts';

export interface FrameRecord extends Omit<Frame, 'frame' | 'repeat'> {
  /** If its name holds the user's data, as that of a regular expression does: what it is called in exports. */
  redactedName?: string | null;
  /** Of a frame that catches exceptions: the function and line of its handler. */
  handler?: Pick<Frame, 'name' | 'location'> | null;
  /** Its name and line are those of a record's field that was inlined, so no thread is placed there. */
  isDeclaration?: boolean | null;
  /** A source map gave its name and place. */
  isMapped?: boolean | null;
}

export const NO_STACK = -1;
const LINKED_BRANCHES = 6;
const MAX_STACKS = LIMITS['calls in distinct stacks'];

export interface ThreadRecord extends Omit<Thread, 'thread'> {
  /** `NO_STACK` if it has none. Equal stacks have equal indexes. */
  stack: StackIndex;
  /** Of its object in the heap, or 0. */
  address: number;
  /** One of the runtime's own threads, with nothing of the program's to do. */
  idle: boolean;
  lockWait?: LockWait | null;
  /** How long it has waited at least, where the runtime says. */
  waitedMinutes?: number | null;
  /** It has not crashed, but is in a handler of a fault or abort of its own. */
  handling?: Pick<Crash, 'signal' | 'meaning'> | null;
  /** A server logged this stack of a handler's panic, and went on. `causeText` is as a crash's. */
  recovered?: { causeText: string } | null;
  /** It is there for the sake of threads that the dump leaves out, such as Java's virtual ones. */
  servesUnlisted?: boolean | null;
}

export interface CrashRecord extends Omit<Crash, 'thread' | 'frame' | 'through' | 'isGuess'> {
  thread: ThreadIndex | null;
  frame: FrameIndex | null;
  through: FrameIndex | null;
  /** A runtime's own words for its cause, to complete "The program crashed with", and its advice. They quote no value. */
  causeText?: string | null;
  remedy?: string | null;
}

/** A stack is its innermost run of equal frames and the stack outside that, which always comes earlier. */
export interface Stacks {
  parent: Int32Array;
  frame: Int32Array;
  repeat: Int32Array;
}

/** Marks a stack and those outside it. */
export function markStack(parent: Int32Array, isMarked: Uint8Array, innermost: StackIndex): void {
  for (let stack = innermost; stack !== NO_STACK && !isMarked[stack]; stack = parent[stack])
    isMarked[stack] = 1;
}

export interface ThreadDump {
  frames: FrameRecord[];
  stacks: Stacks;
  threads: ThreadRecord[];
  crash: CrashRecord | null;
  modules: LoadedModule[];
  warnings: Problem[];
  /** A profile has these over the same frames and stacks, and as a rule no `threads`. */
  samples?: Samples;
  embeddedSources?: EmbeddedSource[];
}

export class StackBuilder {
  private readonly parent = new IntList();
  private readonly frame = new IntList();
  private readonly repeat = new IntList();
  private readonly runs = new PairIndex();
  /** By stack: its first child that does not directly follow it, and the next such of its own parent. 0 for none. */
  private readonly links = new IntList();
  /** The branches past those that are linked. Most stacks have few, and so need no hashing. */
  private readonly branches = new PairIndex();
  private readonly branchStacks = new IntList();

  /** Takes frames innermost first. */
  intern(frames: IntList): StackIndex {
    let stack = NO_STACK;
    for (let end = frames.length; end > 0;) {
      const frame = frames.values[end - 1];
      let start = end - 1;
      while (start > 0 && frames.values[start - 1] === frame) start--;
      stack = this.child(stack, frame, end - start);
      end = start;
    }
    return stack;
  }

  build(): Stacks {
    return { parent: this.parent.toColumn(), frame: this.frame.toColumn(), repeat: this.repeat.toColumn() };
  }

  /** The stack that `stack` becomes by one more run of a frame. */
  child(stack: StackIndex, frame: FrameIndex, repeat: number): StackIndex {
    const next = stack + 1;
    if (next === this.parent.length) return this.add(stack, frame, repeat);
    const follows = this.parent.values[next] === stack;
    if (follows && this.frame.values[next] === frame && this.repeat.values[next] === repeat) return next;
    return (
      (stack !== NO_STACK && this.linkedBranch(stack, frame, repeat)) ||
      this.hashedBranch(stack, frame, repeat)
    );
  }

  /** 0 if the stack has its full number of other linked branches. */
  private linkedBranch(stack: StackIndex, frame: FrameIndex, repeat: number): StackIndex {
    const links = this.links.values;
    for (let count = 0, link = 2 * stack; count < LINKED_BRANCHES; count++) {
      const known = links[link];
      if (known === 0) {
        links[link] = this.parent.length;
        return this.add(stack, frame, repeat);
      }
      if (this.frame.values[known] === frame && this.repeat.values[known] === repeat) return known;
      link = 2 * known + 1;
    }
    return 0;
  }

  private hashedBranch(stack: StackIndex, frame: FrameIndex, repeat: number): StackIndex {
    const branch = this.branches.intern(stack, repeat === 1 ? frame : ~this.runs.intern(frame, repeat));
    if (branch === this.branchStacks.length) this.branchStacks.push(this.add(stack, frame, repeat));
    return this.branchStacks.values[branch];
  }

  private add(stack: StackIndex, frame: FrameIndex, repeat: number): StackIndex {
    if (this.parent.length === MAX_STACKS) withinLimit(MAX_STACKS + 1, 'calls in distinct stacks');
    this.parent.push(stack);
    this.frame.push(frame);
    this.repeat.push(repeat);
    this.links.pushPair(0, 0);
    return this.parent.length - 1;
  }
}
