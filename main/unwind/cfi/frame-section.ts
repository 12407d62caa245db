// The records of .eh_frame and .debug_frame: one for each function (FDE), and those that they share (CIE).
import { InputError } from '../../../shared/input/problems.ts';
import type { SectionContents } from '../../debuginfo/sections.ts';
import { Cursor } from '../../io/cursor.ts';

/** Instructions lie from `start` up to `end` of the section. */
interface Program {
  start: number;
  end: number;
}

export interface Cie extends Program {
  codeAlignment: number;
  dataAlignment: number;
  returnRegister: number;
  addressEncoding: number;
  hasAugmentationData: boolean;
  isSignal: boolean;
}

export interface Fde extends Program {
  cie: Cie;
  firstPc: number;
  endPc: number;
}

const ABSOLUTE = 0;
const PC_RELATIVE = 0x10;
const VALUE_FORMS: Record<number, 'u64' | 'uleb' | 'u16' | 'u32' | 'sleb' | 'i16' | 'i32' | 'i64' | undefined> = {
  0: 'u64', 1: 'uleb', 2: 'u16', 3: 'u32', 4: 'u64', 9: 'sleb', 10: 'i16', 11: 'i32', 12: 'i64',
}; // prettier-ignore

function readValue(input: Cursor, encoding: number): number {
  const form = VALUE_FORMS[encoding & 0xf];
  if (!form) throw new InputError('an address has an unknown form.');
  return input[form]();
}

export class FrameSection {
  readonly contents: SectionContents;
  private readonly isEh: boolean;
  private readonly cies = new Map<number, Cie>();

  constructor(contents: SectionContents, isEh: boolean) {
    this.contents = contents;
    this.isEh = isEh;
  }

  /** Of every record, up to the first whose length is damaged. */
  *offsets(): Generator<number> {
    const input = new Cursor(this.contents.source);
    while (!input.atEnd) {
      const offset = input.position;
      input.position = input.initialLength().end;
      if (input.position > offset + 4) yield offset;
    }
  }

  /** Null if the record is a CIE. */
  fdeAt(offset: number): Fde | null {
    const { input, end, cieOffset } = this.open(offset);
    if (cieOffset === null) return null;
    const cie = this.cies.get(cieOffset) ?? this.readCie(cieOffset);
    this.cies.set(cieOffset, cie);
    const firstPc = this.readAddress(input, cie);
    const endPc = firstPc + readValue(input, cie.addressEncoding);
    if (cie.hasAugmentationData) input.skip(input.uleb());
    return { cie, firstPc, endPc, start: input.position, end };
  }

  readAddress(input: Cursor, { addressEncoding }: Cie): number {
    const base = addressEncoding & 0xf0;
    if (base !== ABSOLUTE && base !== PC_RELATIVE) throw new InputError('an address has an unknown base.');
    return (
      (base === PC_RELATIVE ? this.contents.address + input.position : 0) + readValue(input, addressEncoding)
    );
  }

  private open(offset: number): { input: Cursor; end: number; cieOffset: number | null } {
    const input = new Cursor(this.contents.source, offset);
    const { end, offsetBytes } = input.initialLength();
    const here = input.position;
    const id = input.unsigned(this.isEh ? 4 : offsetBytes);
    const isCie = this.isEh ? id === 0 : id >= 256 ** offsetBytes - 1;
    return { input, end, cieOffset: isCie ? null : this.isEh ? here - id : id };
  }

  private readCie(offset: number): Cie {
    const { input, end, cieOffset } = this.open(offset);
    const version = input.u8();
    const augmentation = input.string();
    const hasAugmentationData = augmentation.startsWith('z');
    if (cieOffset !== null || version > 4 || !(hasAugmentationData || /^S?$/.test(augmentation))) {
      throw new InputError('a record is of an unknown kind.');
    }
    // The sizes of an address and a segment.
    if (version === 4) input.skip(2);
    const [codeAlignment, dataAlignment] = [input.uleb(), input.sleb()];
    const returnRegister = version === 1 ? input.u8() : input.uleb();
    const start = (hasAugmentationData ? input.uleb() : 0) + input.position;
    let addressEncoding = ABSOLUTE;
    for (const letter of augmentation) {
      if (letter === 'R') addressEncoding = input.u8();
      else if (letter === 'L') input.skip(1);
      else if (letter === 'P') readValue(input, input.u8());
    }
    const isSignal = augmentation.includes('S');
    return {
      codeAlignment,
      dataAlignment,
      returnRegister,
      addressEncoding,
      hasAugmentationData,
      isSignal,
      start,
      end,
    };
  }
}
