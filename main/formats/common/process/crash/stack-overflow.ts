import { rangeAt } from '../../../../target/module.ts';
import { PAGE } from '../../../../target/residency.ts';
import { RED_ZONE } from '../../../../target/thread-memory.ts';
import type { Diagnosis, Scene } from './scene.ts';

/** A function may probe the page below its frame. */
const REACH_BELOW = PAGE + RED_ZONE;
/** Without callers to go by, a stack is looked for this far above its pointer. */
const NEAR_BYTES = 16 * PAGE;
/** The most that one instruction pushes. */
const PUSH_BYTES = 512;

/** The fault lies between the stack pointer and the lowest address of the stack that the callers are on. */
export function diagnoseOverflow({ dump, signal, frames }: Scene): Diagnosis | null {
  if (!signal.signal.startsWith('SIGSEGV') || frames.length === 0) return null;
  const mappings = dump.writable ?? dump.regions;
  const { start: sp, end: callerSp } = frames[0].stack;
  const above = mappings.find(({ start }) => start > sp && start <= sp + NEAR_BYTES);
  // A large frame can leap the guard page, and land in another mapping.
  const stack = rangeAt(mappings, callerSp) ?? rangeAt(mappings, sp) ?? above;
  if (!stack) return null;
  const overflow: Diagnosis = { cause: 'stack-overflow', meaning: 'it ran out of stack' };
  if (signal.faultAddress !== null) {
    const address = Number(signal.faultAddress);
    return address >= Math.max(PAGE, sp - REACH_BELOW) && address < stack.start ? overflow : null;
  }
  // A minidump has only the part of a stack that was in use.
  if (!dump.writable || sp >= stack.start + PUSH_BYTES) return null;
  return sp < stack.start
    ? overflow
    : { ...overflow, isCauseGuess: true, meaning: 'its stack was all but full' };
}
