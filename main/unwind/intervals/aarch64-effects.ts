// What an AArch64 instruction does to the registers and the stack. Signing a return address changes
// nothing here, since the cursor clears the signature of every one.
import type { Machine } from './machine.ts';

const SP = 31;

/** In most fields, 31 is the zero register and not the stack pointer. */
const general = (field: number): number => (field === SP ? -1 : field);
const bit = (word: number, index: number): boolean => ((word >>> index) & 1) === 1;

function runImmediate(word: number, machine: Machine): void {
  const [to, from] = [word & 31, (word >>> 5) & 31];
  const [isWide, operation, group] = [word < 0, (word >>> 29) & 3, (word >>> 23) & 7];
  if (group === 2) {
    // add and sub; with flags they cannot write sp
    const amount = ((word >>> 10) & 0xfff) * (bit(word, 22) ? 4096 : 1) * (bit(word, 30) ? -1 : 1);
    machine.set(bit(word, 29) ? general(to) : to, isWide ? machine.get(from) + amount : NaN);
  } else if (group === 4 && operation === 0) {
    // and
    machine.align(to, machine.get(general(from)));
  } else if (group === 5 && !bit(word, 22)) {
    // movn, movz and movk, within the low 32 bits
    const scale = bit(word, 21) ? 2 ** 16 : 1;
    const part = ((word >>> 5) & 0xffff) * scale;
    const before = machine.constant(general(to));
    const kept = before - ((before / scale) & 0xffff) * scale;
    machine.set(
      general(to),
      operation === 2 ? part : operation === 3 ? kept + part : isWide ? -part - 1 : NaN,
    );
  } else machine.set(general(to), NaN);
}

function runRegister(word: number, machine: Machine): void {
  const [to, from, other] = [word & 31, (word >>> 5) & 31, general((word >>> 16) & 31)];
  if ((word & 0xffe0ffe0) === (0xaa0003e0 | 0)) {
    // mov
    machine.set(general(to), other < 0 ? 0 : machine.get(other));
  } else if ((word & 0x1fe00000) === 0x0b200000) {
    // add and sub with an extended register, the forms that can name sp
    const amount = machine.constant(other) * 2 ** ((word >>> 10) & 7) * (bit(word, 30) ? -1 : 1);
    if (bit(word, 29)) machine.compare(from, other);
    machine.set(bit(word, 29) ? general(to) : to, word < 0 ? machine.get(from) + amount : NaN);
  } else if ((word & 0x1fe00000) !== 0x1a400000) {
    // all but ccmp and ccmn, which have flags in place of a destination
    machine.set(general(to), NaN);
  }
}

/** Loads or stores one or two registers. `step` is added to the base register afterwards. */
function transfer(
  machine: Machine,
  base: number,
  offset: number,
  step: number,
  registers: number[],
  { isLoad, isWide }: { isLoad: boolean; isWide: boolean },
): void {
  const address = machine.get(base);
  registers.forEach((register, index) => {
    const slot = isWide ? address + offset + index * 8 : NaN;
    if (isLoad) machine.set(general(register), machine.load(slot));
    else machine.store(slot, machine.get(general(register)));
  });
  if (step !== 0) machine.set(base, address + step);
}

function runMemory(word: number, machine: Machine): void {
  const [first, base, size] = [word & 31, (word >>> 5) & 31, word >>> 30];
  const [isVector, group] = [bit(word, 26), (word >>> 28) & 3];
  if (group === 2) {
    // ldp and stp; modes 1 and 3 move the base after and before
    const mode = (word >>> 23) & 3;
    const offset = ((word << 10) >> 25) * (isVector ? 4 << size : size === 2 ? 8 : 4);
    const registers = isVector ? [] : [first, (word >>> 10) & 31];
    const form = { isLoad: bit(word, 22), isWide: size === 2 };
    transfer(machine, base, mode === 1 ? 0 : offset, mode & 1 ? offset : 0, registers, form);
  } else if (group === 3 && (bit(word, 24) || !bit(word, 21))) {
    // ldr and str with an immediate, with the same modes
    const operation = (word >>> 22) & 3;
    const mode = bit(word, 24) ? 0 : (word >>> 10) & 3;
    const offset = bit(word, 24) ? ((word >>> 10) & 0xfff) << size : (word << 11) >> 23;
    const isPrefetch = size === 3 && operation === 2;
    const form = { isLoad: operation !== 0, isWide: size === 3 };
    const registers = isVector || isPrefetch ? [] : [first];
    transfer(machine, base, mode === 1 ? 0 : offset, mode & 1 ? offset : 0, registers, form);
  } else if (!isVector && writesFirst(word, group, size)) machine.set(general(first), NaN);
}

/** For exclusive, literal, atomic and indexed accesses. */
function writesFirst(word: number, group: number, size: number): boolean {
  if (group === 0) return bit(word, 22);
  if (group === 1) return !bit(word, 24) && size !== 3;
  const operation = (word >>> 22) & 3;
  return ((word >>> 10) & 3) === 0 || (operation !== 0 && !(size === 3 && operation === 2));
}

export function runAarch64(word: number, machine: Machine): void {
  if ((word & 0x1c000000) === 0x10000000) runImmediate(word, machine);
  else if ((word & 0x0e000000) === 0x0a000000) runRegister(word, machine);
  else if ((word & 0x0a000000) === 0x08000000) runMemory(word, machine);
  // mrs; and addvl and addpl, whose amounts depend on the processor
  else if (word >>> 20 === 0xd53) machine.set(general(word & 31), NaN);
  else if ((word & 0xffa0f800) === 0x04205000) machine.set(word & 31, NaN);
}
