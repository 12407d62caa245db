import { createRequire } from 'node:module';
import type * as Iced from 'iced-x86';
import type { Image } from './image.ts';

export const MAX_X86_BYTES = 15;

/** What follows a call of an address: ` <parse>`, or nothing. */
export const calleeNames =
  (image: Image | undefined) =>
  (address: number): string => {
    const name = image?.debug?.framesAt(address).at(-1)?.shortName;
    return name ? ` <${name}>` : '';
  };

export interface Decoded {
  address: number;
  end: number;
  text: string;
}

/** `start` is the stated address of the first byte. Only the instructions from `first` on get their text. */
export function decodeX86(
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
