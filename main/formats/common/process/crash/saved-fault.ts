// The processor's side of a signal frame. The kernel saves the thread's last fault there whatever the signal,
// so it counts only where the registers show that the interrupted instruction is what faulted.
import type { Memory } from '../../../../target/memory.ts';
import { SIGNAL } from '../signals.ts';

export interface SavedFault {
  /** `memory` is SIGSEGV or SIGBUS. Null if no fault is shown. */
  signal: number | 'memory' | null;
  /** Of the thread's last fault on memory, which may be an earlier one. */
  address: bigint;
}

type Register = (name: string) => number;

const X86 = { flags: 176, trap: 200, address: 216 };
/** The processor sets it when an instruction faults. */
const RESUME_FLAG = 1 << 16;
const X86_TRAPS: Record<number, SavedFault['signal'] | undefined> = {
  6: SIGNAL.illegal,
  12: SIGNAL.bus,
  13: SIGNAL.segv,
  14: 'memory',
};
const AARCH64_ADDRESS = 304;
/** How far the offset in a load or store reaches. */
const [REACH_BELOW, REACH_ABOVE] = [1024, 65_536];

function addressAt(memory: Memory, at: number): bigint {
  return (BigInt(memory.u32(at + 4)) << 32n) | BigInt(memory.u32(at));
}

function isX86Division(memory: Memory, pc: number): boolean {
  let at = pc;
  if (memory.u8(at) === 0x66) at++;
  if ((memory.u8(at) & 0xf0) === 0x40) at++;
  return (memory.u8(at) & 0xfe) === 0xf6 && (memory.u8(at + 1) & 0x30) === 0x30;
}

export function x86Fault(memory: Memory, frame: number, register: Register): SavedFault {
  const address = addressAt(memory, frame + X86.address);
  if (!(memory.u32(frame + X86.flags) & RESUME_FLAG)) return { signal: null, address };
  const trap = memory.word(frame + X86.trap);
  // A thread that never faulted has trap 0 too.
  const isDivision = trap === 0 && isX86Division(memory, register('rip'));
  return { signal: isDivision ? SIGNAL.arithmetic : (X86_TRAPS[trap] ?? null), address };
}

/** Whether an instruction is a load or store that can have used an address. */
function reaches(instruction: number, address: number, register: Register): boolean {
  const isLiteral = (instruction & 0x3b000000) === 0x18000000;
  if ((instruction & 0x0a000000) !== 0x08000000 || isLiteral) return false;
  const [base, index] = [(instruction >> 5) & 31, (instruction >> 16) & 31];
  const offset = address - register(base === 31 ? 'sp' : `x${base}`);
  if ((instruction & 0x3b200c00) !== 0x38200800) return offset >= -REACH_BELOW && offset < REACH_ABOVE;
  const steps = index === 31 ? 0 : register(`x${index}`);
  return [0, 1, 2, 3, 4].some((shift) => [steps, steps | 0].some((step) => step * 2 ** shift === offset));
}

export function aarch64Fault(memory: Memory, frame: number, register: Register): SavedFault {
  const address = addressAt(memory, frame + AARCH64_ADDRESS);
  const [pc, used] = [register('pc'), Number(address)];
  const isFault = used === pc || reaches(memory.u32(pc), used, register);
  return { signal: isFault ? 'memory' : null, address };
}
