// The instructions around a frame's program counter.
import type { Instruction } from '../../../../../shared/contract.ts';
import { formatAddress } from '../../../../../shared/text/format.ts';
import { X86_64 } from '../../../../target/architecture.ts';
import type { Target } from '../../../../target/target.ts';
import { calleeNames, type Decoded, decodeX86, MAX_X86_BYTES } from '../disassembly.ts';
import type { Image } from '../image.ts';
import type { MachineFrame } from './machine-frames.ts';

const [BEFORE, AFTER] = [5, 3];
const MAX_RUN_UP_BYTES = 2 ** 20;
const ARM_BYTES = 4;

/** They are not disassembled. */
const armWords = (bytes: Buffer, start: number): Decoded[] =>
  Array.from({ length: Math.floor(bytes.length / ARM_BYTES) }, (_, at) => ({
    address: start + ARM_BYTES * at,
    end: start + ARM_BYTES * (at + 1),
    text: `.inst 0x${bytes
      .readUInt32LE(ARM_BYTES * at)
      .toString(16)
      .padStart(8, '0')}`,
  }));

export function instructionsAround(
  { architecture, memory }: Target,
  image: Image | undefined,
  frame: MachineFrame,
): Instruction[] {
  const bias = image?.bias ?? 0;
  const [pc, current] = [frame.pc - bias, frame.lookupPc - bias];
  const read = (start: number, after: number): Buffer => memory.bytes(start + bias, pc + after - start);
  const fromX86 = (start: number): Decoded[] =>
    decodeX86(
      read(start, (AFTER + 1) * MAX_X86_BYTES),
      start,
      current - (BEFORE + 1) * MAX_X86_BYTES,
      calleeNames(image),
    );
  let decoded: Decoded[];
  if (architecture.machine === X86_64.machine) {
    // Instructions vary in length, so the earlier ones can be found only from the start of the function.
    const start = image?.functionStart(current) ?? pc;
    decoded = fromX86(pc - start <= MAX_RUN_UP_BYTES && start <= pc ? start : pc);
    if (!decoded.some(({ address }) => address === pc)) decoded = fromX86(pc);
  } else {
    const start = pc - (BEFORE + 1) * ARM_BYTES;
    decoded = armWords(read(start, (AFTER + 1) * ARM_BYTES), start);
  }
  const middle = decoded.findIndex(({ end }) => end > current);
  return decoded.slice(Math.max(0, middle - BEFORE), middle + AFTER + 1).map(({ address, end, text }) => ({
    address: formatAddress(address),
    text,
    isCurrent: address <= current && current < end,
  }));
}
