import type { StackEnd } from '../../../../shared/contract.ts';
import { IntList } from '../../../models/columns.ts';
import { byStart, rangeAt } from '../../../target/module.ts';
import type { NativeThread, Target } from '../../../target/target.ts';
import { CachedWalk } from '../../../unwind/cached-walk.ts';
import type { Code, CodeMap } from '../../../unwind/cursor.ts';
import { RawFrames } from '../../../unwind/raw-frames.ts';
import { type Plan, Walk } from '../../../unwind/walk.ts';
import type { Image } from './image.ts';

export interface NativeStack {
  thread: NativeThread;
  /** Innermost first. */
  rawFrames: Int32Array;
  end: StackEnd;
  /** One for each raw. Few callers need them, so this walks again. */
  stackPointers(): number[];
}

export function codeMapOf({ architecture, generatedCode }: Target, images: Image[]): CodeMap {
  const generated = generatedCode.map(({ start, end }): Code => ({ start, end, bias: 0, tables: null }));
  const code = [...images.flatMap((image) => image.code(architecture)), ...generated].sort(byStart);
  return { codeAt: (address) => rangeAt(code, address) };
}

/** Unwinds every thread, naming nothing. */
export function walkThreads(
  target: Target,
  map: CodeMap,
  plans: Plan[],
): { rawFrames: RawFrames; stacks: NativeStack[] } {
  const { architecture, memory, threads } = target;
  const walk = new Walk(architecture, plans);
  const rawFrames = new RawFrames();
  const cachedWalk = new CachedWalk(walk, ({ pc, method, wasInterrupted, isSignal }) =>
    rawFrames.add(pc, method, wasInterrupted, isSignal),
  );
  const stacks = threads.map((thread): NativeStack => {
    const registers = Float64Array.from(architecture.dwarfRegisters, (name) => thread.registers[name] ?? NaN);
    const stack = new IntList();
    if (!(architecture.pc in thread.registers))
      return { thread, rawFrames: stack.toColumn(), end: 'unreadable', stackPointers: () => [] };
    walk.start(registers, memory, map);
    cachedWalk.collect(stack);
    const stackPointers = (): number[] => {
      walk.start(registers, memory, map);
      const pointers = [walk.cursor.sp];
      while (walk.step()) pointers.push(walk.cursor.sp);
      return pointers;
    };
    return { thread, rawFrames: stack.toColumn(), end: walk.end, stackPointers };
  });
  for (const stack of stacks) rawFrames.markHaskell(stack.rawFrames);
  return { rawFrames, stacks };
}
