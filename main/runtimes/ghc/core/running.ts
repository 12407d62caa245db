// A thread that is executing keeps its stack pointer in a register, so it comes from the native thread.
import type { NativeThread, Target } from '../../../target/target.ts';
import type { Closures } from '../closures.ts';
import { STG_REGISTERS, WORD } from '../layout.ts';
import type { RunningThread } from '../process.ts';
import { Scanner } from '../scanner.ts';
import { stackChunk, walkFrames } from '../stack-chunks.ts';
import { isRunning, type Tso } from '../tso.ts';
import type { CoreBlocks } from './blocks.ts';
import type { CoreNames } from './names.ts';
import { threadOfTask } from './tasks.ts';

/** How much of a native stack is searched for the register that C code saved. */
const MAX_NATIVE_BYTES = 256 * 1024;
/** No frame under construction is larger. */
const MAX_UNFINISHED_BYTES = 512 * WORD;
/** How many of the closures that a register leads to are checked. */
const MAX_CHECKED_CLOSURES = 256;

function nativeThreadOf(
  target: Target,
  { memory, layout }: Closures,
  capability: number,
): NativeThread | undefined {
  const table = capability + layout.capability.registerTable;
  const { architecture, threads } = target;
  const task = memory.word(capability + layout.capability.runningTask);
  const owner = layout.threaded ? threadOfTask(target, task) : undefined;
  const inHaskell = threads.find(
    ({ registers }) => registers[STG_REGISTERS[architecture.name].registerTable] === table,
  );
  return owner ?? inHaskell ?? threads.toSorted((a, b) => a.id - b.id).at(0);
}

/** The first address from `from` on whose frames lead exactly to the chunk's end, or null. */
function firstWholeFrame(closures: Closures, from: number, end: number): number | null {
  for (let top = from; top < Math.min(end, from + MAX_UNFINISHED_BYTES); top += WORD) {
    if (walkFrames(closures, top, end, () => {})) return top;
  }
  return null;
}

function* words(closures: Closures, start: number, end: number): Generator<number> {
  for (let at = start; at < end; at += WORD) yield closures.memory.word(at);
}

/** A register may point to a closure that is half built, or to one that died before the last collection. */
function isSound(closures: Closures, root: number): boolean {
  const reached = new Set([closures.follow(root)]);
  let damaged = false;
  const scanner = new Scanner(closures, new Map(), {
    pointer: (pointer) => reached.size < MAX_CHECKED_CLOSURES && reached.add(closures.follow(pointer)),
    weakPointer: () => {},
    frame: () => {},
    damaged: () => (damaged = true),
  });
  for (const closure of reached) {
    const info = closures.info(closure);
    if (!info || !closures.isClosure(closure)) return false;
    // A thread is a root anyway, and this one's saved stack is stale.
    if (info.type.shape !== 'thread' && info.type.shape !== 'stack') scanner.scan(closure, info);
  }
  return !damaged;
}

export function readRunningThread(
  target: Target,
  closures: Closures,
  blocks: CoreBlocks,
  names: CoreNames,
  thread: Tso,
): RunningThread | null {
  if (!isRunning(closures, thread)) return null;
  const { memory } = closures;
  const { capability } = thread;

  const { start, end, savedTop } = stackChunk(closures, thread.stack);
  const isInChunk = (value: number): boolean => value >= start && value < end && value % WORD === 0;
  const stg = STG_REGISTERS[target.architecture.name];
  const registers = nativeThreadOf(target, closures, capability)?.registers ?? {};
  const inRegister = isInChunk(registers[stg.stackPointer]);
  // C code that needs the register saves it on the native stack first.
  const nativeTop = registers[target.architecture.sp] ?? 0;
  const candidates = inRegister
    ? [registers[stg.stackPointer]]
    : words(closures, nativeTop, nativeTop + Math.min(memory.extent(nativeTop), MAX_NATIVE_BYTES)).filter(
        isInChunk,
      );

  for (const pointer of [...candidates, ...[savedTop].filter(isInChunk)]) {
    const top = firstWholeFrame(closures, pointer, end);
    if (top === null) continue;
    const values = [
      ...(inRegister ? stg.values.map((name) => registers[name]) : []),
      ...words(closures, pointer, top),
    ];
    return {
      top,
      code: inRegister ? names.codeAt(registers[target.architecture.pc]) : 0,
      guessedRoots: values.filter((value) => blocks.isAllocated(value) && isSound(closures, value)),
      doubt:
        inRegister && pointer === registers[stg.stackPointer]
          ? null
          : 'it was in C code, so its innermost frames are a guess',
    };
  }
  return { top: end, code: 0, guessedRoots: [], doubt: 'it was running, and its frames could not be found' };
}
