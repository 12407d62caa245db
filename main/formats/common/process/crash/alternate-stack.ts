// Signal frames on a stack that `sigaltstack` set. A dump does not say where that is, so memory is searched.
import { X86_64 } from '../../../../target/architecture.ts';
import type { NativeThread, Target } from '../../../../target/target.ts';
import type { ProcessDump } from '../dump.ts';

const CHUNK_BYTES = 2 ** 20;
const MAX_SEARCHED_BYTES = 2 ** 29;
/** Of `uc_stack`, from the start of a signal frame. */
const [X86_STACK, AARCH64_STACK] = [16, 144];
const STACK_SIZE = 16;

/** Those that hold a thread's present stack pointer and instruction, and lie in the stack that they name. */
export function* alternateFrames(
  { regions }: ProcessDump,
  { architecture, memory }: Target,
  { registers }: NativeThread,
): Generator<number> {
  const { trampoline, sp, pc } = architecture;
  if (![sp, pc].every((name) => Number.isSafeInteger(registers[name]))) return;
  // Both architectures save the two side by side.
  const pair = Buffer.from(BigUint64Array.of(BigInt(registers[sp]), BigInt(registers[pc])).buffer);
  const pairOffset = trampoline.offset + trampoline.registers.indexOf(sp) * 8;
  const stackOffset = architecture === X86_64 ? X86_STACK : AARCH64_STACK;
  let left = MAX_SEARCHED_BYTES;
  for (const { start, end } of regions.toSorted((a, b) => a.end - a.start - (b.end - b.start))) {
    for (let chunk = start; chunk < end && left > 0; chunk += CHUNK_BYTES) {
      const length = Math.min(CHUNK_BYTES, end - chunk);
      const bytes = memory.bytes(chunk, length + pair.length - 1);
      left -= length;
      for (let at = bytes.indexOf(pair); at >= 0; at = bytes.indexOf(pair, at + 1)) {
        const frame = chunk + at - pairOffset;
        const base = memory.word(frame + stackOffset);
        if (frame >= base && frame < base + memory.word(frame + stackOffset + STACK_SIZE)) yield frame;
      }
    }
  }
}
