// The interpreters of a process, their threads, and the frames that those are running.
import { Interner } from '../../models/interning.ts';
import type { Memory } from '../../target/memory.ts';
import type { NativeThread, Target } from '../../target/target.ts';
import { type List, type ListEnd, ListWalker, pointerAt, WORD } from '../../unwind/shadow/list.ts';
import { type ShadowFrame, threadHolding } from '../../unwind/shadow/stack.ts';
import { Code } from './code.ts';
import type { Layout } from './layouts.ts';

export interface PythonFrame extends ShadowFrame {
  /** Its `_PyInterpreterFrame`. 0 for one of the interpreter's own, which runs no code. */
  frame: number;
}

export interface ThreadState {
  /** Of its `PyThreadState`. It is also the address of the thread's object in the heap. */
  address: number;
  interpreter: number;
  thread: NativeThread | undefined;
  /** Innermost first. */
  frames: PythonFrame[];
  end: ListEnd;
}

export interface ThreadStates {
  /** The main one comes last. */
  interpreters: number[];
  states: ThreadState[];
  isWhole: boolean;
}

/** Frames with this owner or a higher one are the interpreter's own, and lie on the machine stack. */
const OWNED_BY_INTERPRETER = 3;
/** From 3.14 on, a frame's reference to its code has tags in the low bits. */
const TAG_RANGE = 4;

class FrameLists {
  private readonly memory: Memory;
  private readonly layout: Layout;
  private readonly walker: ListWalker;
  private readonly codes = new Interner<number, Code | null>();

  constructor(memory: Memory, layout: Layout) {
    this.memory = memory;
    this.layout = layout;
    this.walker = new ListWalker(memory);
  }

  framesOf(state: number): { frames: PythonFrame[]; end: ListEnd } {
    const { memory, layout } = this;
    const { evalCall, isEntry } = layout;
    let top = state + layout.topFrame;
    const calls = evalCall ? this.listAt(top, evalCall.link).nodes.values() : null;
    if (evalCall) top = pointerAt(memory, top) + evalCall.frame;
    if (!memory.has(top)) return { frames: [], end: 'unreadable' };

    const { nodes, end } = this.listAt(top, layout.caller, layout.owner + 1);
    const frames: PythonFrame[] = [];
    for (const node of nodes) {
      if (memory.u8(node + layout.owner) >= OWNED_BY_INTERPRETER) {
        frames.push({ record: null, address: node, frame: 0 });
        continue;
      }
      const code = this.codeAt(pointerAt(memory, node + layout.code));
      if (!code) return { frames, end: 'damaged' };
      const call = isEntry !== undefined && memory.u8(node + isEntry) ? calls?.next().value : undefined;
      frames.push({ record: code.frameAt(node), address: call ?? 0, frame: node });
    }
    return { frames, end };
  }

  listAt(head: number, link: number, bytes = WORD): List {
    return this.walker.walk(pointerAt(this.memory, head), { link, bytes });
  }

  private codeAt(reference: number): Code | null {
    const address = reference - (reference % TAG_RANGE);
    return this.codes.values[this.codes.intern(address, () => Code.read(this.memory, this.layout, address))];
  }
}

export function readThreadStates(target: Target, runtime: number, layout: Layout): ThreadStates {
  const reader = new FrameLists(target.memory, layout);
  const interpreters = reader.listAt(runtime + layout.firstInterpreter, layout.nextInterpreter);
  const lists = interpreters.nodes.map((one) => reader.listAt(one + layout.firstThread, layout.nextThread));
  const byId = new Map(target.threads.map((thread) => [thread.id, thread]));
  const states = lists.flatMap(({ nodes }, at) =>
    nodes.map((address): ThreadState => {
      const { frames, end } = reader.framesOf(address);
      // A process in a container knows its threads by other ids than a dump taken from outside does.
      const thread =
        byId.get(target.memory.word(address + layout.threadId)) ??
        threadHolding(target, frames.at(-1)?.address ?? 0);
      return { address, interpreter: interpreters.nodes[at], thread, frames, end };
    }),
  );
  const isWhole = [interpreters, ...lists].every(({ end }) => end === 'complete');
  return { interpreters: interpreters.nodes, states, isWhole };
}
