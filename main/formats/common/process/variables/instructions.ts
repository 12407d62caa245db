// The instructions around a frame's program counter.
import { createRequire } from 'node:module';
import type * as Iced from 'iced-x86';
import type { Instruction } from '../../../../../shared/contract.ts';
import { formatAddress } from '../../../../../shared/text/format.ts';
import { X86_64 } from '../../../../target/architecture.ts';
import type { Target } from '../../../../target/target.ts';
import type { Image } from '../image.ts';
import type { MachineFrame } from './machine-frames.ts';

const [BEFORE, AFTER] = [5, 3];
const MAX_X86_BYTES = 15;
const MAX_RUN_UP_BYTES = 2 ** 20;
const ARM_BYTES = 4;

interface Decoded {
  address: number;
  end: number;
  text: string;
}

/** `start` is the stated address of the first byte. Only the instructions from `first` on get their text. */
function decodeX86(
  bytes: Buffer,
  start: number,
  first: number,
  nameAt: (address: number) => string,
): Decoded[] {
  const iced = createRequire(import.meta.url)('iced-x86') as typeof Iced;
  const decoder = new iced.Decoder(64, bytes, iced.DecoderOptions.None);
  const [formatter, instruction] = [new iced.Formatter(iced.FormatterSyntax.Gas), new iced.Instruction()];
  Object.assign(formatter, { uppercaseHex: false, branchLeadingZeros: false, ripRelativeAddresses: true });
  const decoded: Decoded[] = [];
  for (decoder.ip = BigInt(start); decoder.canDecode;) {
    const address = start + decoder.position;
    decoder.decodeOut(instruction);
    if (address < first) continue;
    const callee = instruction.isCallNear ? nameAt(Number(instruction.nearBranchTarget)) : '';
    decoded.push({ address, end: start + decoder.position, text: formatter.format(instruction) + callee });
  }
  for (const owned of [decoder, formatter, instruction]) owned.free();
  return decoded;
}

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
  const nameAt = (address: number): string => {
    const name = image?.debug?.framesAt(address).at(-1)?.shortName;
    return name ? ` <${name}>` : '';
  };
  const fromX86 = (start: number): Decoded[] =>
    decodeX86(
      read(start, (AFTER + 1) * MAX_X86_BYTES),
      start,
      current - (BEFORE + 1) * MAX_X86_BYTES,
      nameAt,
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
