// The Python frames of every thread of every interpreter in a process.
import { plural } from '../../../shared/text/format.ts';
import { InputError } from '../../../shared/input/problems.ts';
import { Interner } from '../../models/interning.ts';
import type { Memory } from '../../target/memory.ts';
import type { Target } from '../../target/target.ts';
import { type List, type ListEnd, ListWalker, pointerAt, WORD } from '../../unwind/shadow/list.ts';
import {
  cutOf,
  type ShadowContext,
  type ShadowFrame,
  type ShadowStack,
  threadHolding,
} from '../../unwind/shadow/stack.ts';
import { Code } from './code.ts';
import { type Layout, layoutOf, SUPPORTED } from './layouts.ts';

/** Frames with this owner or a higher one are the interpreter's own, and lie on the machine stack. */
const OWNED_BY_INTERPRETER = 3;
/** From 3.14 on, a frame's reference to its code has tags in the low bits. */
const TAG_RANGE = 4;

class ThreadStates {
  private readonly memory: Memory;
  private readonly layout: Layout;
  private readonly walker: ListWalker;
  private readonly codes = new Interner<number, Code | null>();

  constructor(memory: Memory, layout: Layout) {
    this.memory = memory;
    this.layout = layout;
    this.walker = new ListWalker(memory);
  }

  list(runtime: number): { states: number[]; isWhole: boolean } {
    const { layout } = this;
    const interpreters = this.listAt(runtime + layout.firstInterpreter, layout.nextInterpreter);
    const lists = interpreters.nodes.map((one) => this.listAt(one + layout.firstThread, layout.nextThread));
    return {
      states: lists.flatMap(({ nodes }) => nodes),
      isWhole: [interpreters, ...lists].every(({ end }) => end === 'complete'),
    };
  }

  framesOf(state: number): { frames: ShadowFrame[]; end: ListEnd } {
    const { memory, layout } = this;
    const { evalCall, isEntry } = layout;
    let top = state + layout.topFrame;
    const calls = evalCall ? this.listAt(top, evalCall.link).nodes.values() : null;
    if (evalCall) top = pointerAt(memory, top) + evalCall.frame;
    if (!memory.has(top)) return { frames: [], end: 'unreadable' };

    const { nodes, end } = this.listAt(top, layout.caller, layout.owner + 1);
    const frames: ShadowFrame[] = [];
    for (const node of nodes) {
      if (memory.u8(node + layout.owner) >= OWNED_BY_INTERPRETER) {
        frames.push({ record: null, address: node });
        continue;
      }
      const code = this.codeAt(pointerAt(memory, node + layout.code));
      if (!code) return { frames, end: 'damaged' };
      const call = isEntry !== undefined && memory.u8(node + isEntry) ? calls?.next().value : undefined;
      frames.push({ record: code.frameAt(pointerAt(memory, node + layout.instruction)), address: call ?? 0 });
    }
    return { frames, end };
  }

  private listAt(head: number, link: number, bytes = WORD): List {
    return this.walker.walk(pointerAt(this.memory, head), { link, bytes });
  }

  private codeAt(reference: number): Code | null {
    const address = reference - (reference % TAG_RANGE);
    return this.codes.values[this.codes.intern(address, () => Code.read(this.memory, this.layout, address))];
  }
}

/** The interpreter is in the executable or in libpython. */
function findRuntime({ modules, memory }: Target): { runtime: number; layout: Layout } | null {
  // An executable's copy of a library's variable is the one in use.
  const candidates = modules
    .filter(({ name, record }) => record.isExecutable || /python/i.test(name))
    .sort((a, b) => Number(b.record.isExecutable) - Number(a.record.isExecutable));
  const interpreter = candidates.find((module) => module.addressOf('Py_GetVersion') !== null);
  if (!interpreter) return null;
  const [runtime, version] = ['_PyRuntime', 'Py_Version'].map((symbol) =>
    candidates.flatMap((module) => module.addressOf(symbol) ?? []).at(0),
  );
  if (runtime === undefined || version === undefined)
    throw new InputError(`${interpreter.name} is older than Python 3.11. ${SUPPORTED}`);
  return { runtime, layout: layoutOf(memory, runtime, memory.u32(version)) };
}

export function readPythonStacks(target: Target, context: ShadowContext): ShadowStack[] {
  const found = findRuntime(target);
  if (!found) return [];
  const { runtime, layout } = found;
  const reader = new ThreadStates(target.memory, layout);
  const { states, isWhole } = reader.list(runtime);
  if (!isWhole)
    context.warn('Python’s list of threads could not be read to its end, so some may lack frames.');

  const byId = new Map(target.threads.map((thread) => [thread.id, thread]));
  let strays = 0;
  const stacks = states.flatMap((state): ShadowStack[] => {
    const { frames, end } = reader.framesOf(state);
    // A process in a container knows its threads by other ids than a dump taken from outside does.
    const thread =
      byId.get(target.memory.word(state + layout.threadId)) ??
      threadHolding(target, frames.at(-1)?.address ?? 0);
    if (!thread && frames.length > 0) strays++;
    return thread ? [{ thread, frames, cut: cutOf('Python', end) }] : [];
  });
  if (strays > 0)
    context.warn(`${plural(strays, 'Python thread is', 'Python threads are')} not in the dump.`);
  return stacks;
}
